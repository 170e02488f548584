#include "cli/arithmetic/counterparts.h"

#include "cli/base/allocate.h"
#include "common/base/record_set.h"

#include <stdlib.h>

/* What tells a thread, a node or another row from its fellows; each uses as many parts as it needs.
 */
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
    struct entry *entry = allocated(record_set_put(set, &(struct entry){identity, index}));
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
            profile_find_process(match->later, &match->earlier->processes[index]);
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

        figures_add(&later->nodes[firsts[index]].figures, &node->figures);
        node->figures = figures_none_like(&node->figures);
    }
    for (size_t index = 0; index < later->wait_count; index++)
        later->waits[index].node = firsts[later->waits[index].node];
    for (size_t index = 0; index < later->stretch_count; index++)
        later->stretches[index].node = firsts[later->stretches[index].node];
    free(firsts);
}

static uint32_t find_node(const struct counterparts *match, const struct record_set *set,
                          struct profile_node node)
{
    if (!profile_map_row(&match->map, PROFILE_TABLE(nodes), &node))
        return NO_COUNTERPART;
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
        match->map.spans[index] = look_up(&spans, identity);
    }
    record_set_free(&spans);
}

static void enter_latencies(struct record_set *set, struct profile *later)
{
    uint32_t *firsts = allocate(later->latency_count, sizeof *firsts);

    for (uint32_t index = 0; index < later->latency_count; index++) {
        struct profile_latency *latency = &later->latencies[index];
        firsts[index] = enter(set, (struct identity){{latency->process, latency->site}}, index);

        struct profile_latency *first = &later->latencies[firsts[index]];
        if (first == latency || !latency->calls)
            continue;
        first->min_ns = first->calls ? smaller_of(first->min_ns, latency->min_ns) : latency->min_ns;
        first->max_ns = larger_of(first->max_ns, latency->max_ns);
        first->calls += latency->calls;
        latency->calls = 0;
    }
    for (size_t index = 0; index < later->bucket_count; index++)
        later->buckets[index].latency = firsts[later->buckets[index].latency];
    for (size_t index = 0; index < later->slow_call_count; index++)
        later->slow_calls[index].latency = firsts[later->slow_calls[index].latency];
    free(firsts);
}

static void match_latencies(struct counterparts *match)
{
    struct record_set latencies = RECORD_SET(struct entry);

    enter_latencies(&latencies, match->later);
    for (size_t index = 0; index < match->earlier->latency_count; index++) {
        const struct profile_latency *latency = &match->earlier->latencies[index];
        struct identity identity = {
            {match->map.processes[latency->process], match->map.sites[latency->site]}};
        match->map.latencies[index] = look_up(&latencies, identity);
    }
    record_set_free(&latencies);
}

static void match_buckets(struct counterparts *match)
{
    struct record_set buckets = RECORD_SET(struct entry);
    struct profile_bucket *later = match->later->buckets;

    for (uint32_t index = 0; index < match->later->bucket_count; index++) {
        struct profile_bucket *bucket = &later[index];
        struct profile_bucket *first =
            &later[enter(&buckets, (struct identity){{bucket->latency, bucket->index}}, index)];
        if (first != bucket) {
            first->calls += bucket->calls;
            bucket->calls = 0;
        }
    }
    for (size_t index = 0; index < match->earlier->bucket_count; index++) {
        const struct profile_bucket *bucket = &match->earlier->buckets[index];
        struct identity identity = {{match->map.latencies[bucket->latency], bucket->index}};
        match->map.buckets[index] = look_up(&buckets, identity);
    }
    record_set_free(&buckets);
}

struct counterparts counterparts_find(struct profile *later, const struct profile *earlier)
{
    struct counterparts match = {later, earlier, profile_map_names(later, earlier)};

    match_processes(&match);
    match_threads(&match);
    match_nodes(&match);
    match_spans(&match);
    match_latencies(&match);
    match_buckets(&match);
    return match;
}
