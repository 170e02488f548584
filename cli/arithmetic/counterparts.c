#include "cli/arithmetic/counterparts.h"

#include "cli/arithmetic/subtract.h"
#include "cli/base/allocate.h"
#include "common/base/record_set.h"

#include <stdlib.h>

/* What tells a thread, a node or a span from its fellows; each uses as many parts as it needs. */
struct identity {
    uint32_t parts[7];
};

struct entry {
    struct identity key;
    uint32_t index;
};

/* Returns the index of the first that had this identity. */
static uint32_t enter(struct record_set *set, struct identity identity, uint32_t index)
{
    size_t known = set->count;
    struct entry *entry = allocated(record_set_get(set, &identity));

    if (set->count > known)
        entry->index = index;
    return entry->index;
}

static uint32_t look_up(const struct record_set *set, struct identity identity)
{
    const struct entry *entry = record_set_find(set, &identity);
    return entry ? entry->index : NO_COUNTERPART;
}

static void match_processes(struct counterparts *match)
{
    for (size_t index = 0; index < match->earlier->process_count; index++) {
        const struct profile_process *found =
            subtract_find_process(match->later, &match->earlier->processes[index]);
        match->map.processes[index] =
            found ? (uint32_t)(found - match->later->processes) : NO_COUNTERPART;
    }
}

/* Threads stand in the order of their starts. The kernel uses a tid again, so the first with some
 * tid goes with the first, and so on. `seen` counts them. */
static struct identity thread_identity(struct record_set *seen, uint32_t process, uint32_t tid,
                                       profile_string name)
{
    struct identity identity = {{process, tid, tid ? 0 : name}};
    struct entry *count = allocated(record_set_get(seen, &identity));

    identity.parts[3] = count->index++;
    return identity;
}

static void match_threads(struct counterparts *match)
{
    struct record_set threads = RECORD_SET(struct entry), seen = RECORD_SET(struct entry);

    for (uint32_t index = 0; index < match->later->thread_count; index++) {
        const struct profile_thread *thread = &match->later->threads[index];
        enter(&threads, thread_identity(&seen, thread->process, thread->tid, thread->name), index);
    }
    record_set_free(&seen);
    for (size_t index = 0; index < match->earlier->thread_count; index++) {
        const struct profile_thread *thread = &match->earlier->threads[index];
        uint32_t process = match->map.processes[thread->process],
                 name = match->map.strings[thread->name];
        uint32_t found = look_up(&threads, thread_identity(&seen, process, thread->tid, name));
        if (found == NO_COUNTERPART)
            found = look_up(&threads, (struct identity){{process, 0, name}});
        match->map.threads[index] = found;
    }
    record_set_free(&seen);
    record_set_free(&threads);
}

static struct identity node_identity(const struct profile_node *node)
{
    return (struct identity){{node->thread, node->parent, node->site, node->category, node->caller,
                              node->detail, node->kind}};
}

static void enter_nodes(struct record_set *set, struct profile *later)
{
    uint32_t *firsts = allocate(later->node_count, sizeof *firsts);

    for (uint32_t index = 0; index < later->node_count; index++) {
        struct profile_node *node = &later->nodes[index];
        if (node->parent != PROFILE_NO_PARENT)
            node->parent = firsts[node->parent];
        firsts[index] = enter(set, node_identity(node), index);
        if (firsts[index] == index)
            continue;

        struct profile_node *first = &later->nodes[firsts[index]];
        first->figures.estimated |= node->figures.estimated;
        first->figures.self_ns += node->figures.self_ns;
        node->figures.self_ns = 0;
        if (node->kind != PROFILE_SAMPLED) {
            first->figures.calls += node->figures.calls;
            node->figures.calls = 0;
        }
    }
    free(firsts);
}

static uint32_t find_node(const struct counterparts *match, const struct record_set *set,
                          struct profile_node node)
{
    if (node.parent != PROFILE_NO_PARENT &&
        (node.parent = match->map.nodes[node.parent]) == NO_COUNTERPART)
        return NO_COUNTERPART;
    node.thread = match->map.threads[node.thread];
    node.site = match->map.sites[node.site];
    node.category = match->map.strings[node.category];
    node.caller = match->map.strings[node.caller];
    node.detail = match->map.strings[node.detail];
    return look_up(set, node_identity(&node));
}

static void match_nodes(struct counterparts *match)
{
    struct record_set nodes = RECORD_SET(struct entry);

    enter_nodes(&nodes, match->later);
    for (size_t index = 0; index < match->earlier->node_count; index++)
        match->map.nodes[index] = find_node(match, &nodes, match->earlier->nodes[index]);
    record_set_free(&nodes);
}

static void match_spans(struct counterparts *match)
{
    struct record_set spans = RECORD_SET(struct entry);

    for (uint32_t index = 0; index < match->later->span_count; index++) {
        struct profile_span *span = &match->later->spans[index];
        struct profile_span *first =
            &match->later
                 ->spans[enter(&spans, (struct identity){{span->process, span->site}}, index)];
        if (first != span) {
            first->calls += span->calls;
            first->total_ns += span->total_ns;
            span->calls = span->total_ns = 0;
        }
    }
    for (size_t index = 0; index < match->earlier->span_count; index++) {
        const struct profile_span *span = &match->earlier->spans[index];
        struct identity identity = {
            {match->map.processes[span->process], match->map.sites[span->site]}};
        match->spans[index] = look_up(&spans, identity);
    }
    record_set_free(&spans);
}

struct counterparts counterparts_find(struct profile *later, const struct profile *earlier)
{
    struct counterparts match = {
        .later = later,
        .earlier = earlier,
        .map = profile_map_names(later, earlier),
        .spans = allocate(earlier->span_count, sizeof(uint32_t)),
    };
    match_processes(&match);
    match_threads(&match);
    match_nodes(&match);
    match_spans(&match);
    return match;
}

void counterparts_free(struct counterparts *match)
{
    profile_map_free(&match->map);
    free(match->spans);
}
