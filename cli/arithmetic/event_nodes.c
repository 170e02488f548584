#include "cli/arithmetic/event_nodes.h"

#include "cli/base/allocate.h"

#include <stdlib.h>

/* A task hangs under the scopes that gave it, and not under those around it on the timeline. */
#define ANY_PARENT (PROFILE_NO_PARENT - 1)

enum { MOST_TRIED = 8 };

struct thread_id {
    struct thread_key {
        uint32_t process, tid;
    } key;
};

/* The nodes that fit one kind of event. Format 1 kept only the name of an event's site. */
struct list {
    struct list_key {
        struct thread_key thread;
        uint32_t parent;
        profile_string name, category, detail;
    } key;
    uint32_t first;
};

struct candidate {
    uint32_t next[2];        /* in its list with its parent, and in that with ANY_PARENT */
    uint64_t self_ns, calls; /* what no event has explained yet */
};

static void enter(struct event_nodes *nodes, struct list_key key, uint32_t node)
{
    struct list *list = allocated(record_set_put(&nodes->lists, &(struct list){key, NO_NODE}));

    nodes->candidates[node].next[key.parent == ANY_PARENT] = list->first;
    list->first = node;
}

static void add_candidate(struct event_nodes *nodes, uint32_t index)
{
    const struct profile *profile = nodes->profile;
    const struct profile_node *node = &profile->nodes[index];
    const struct profile_thread *thread = &profile->threads[node->thread];
    struct list_key key = {{thread->process, thread->tid},
                           profile->nodes[scope_of_node(profile, index)].parent,
                           profile->sites[node->site].name,
                           node->category,
                           node->detail};

    allocated(record_set_get(&nodes->threads, &key.thread));
    nodes->candidates[index].calls = node->figures.calls;
    enter(nodes, key, index);
    key.parent = ANY_PARENT;
    enter(nodes, key, index);
}

struct event_nodes event_nodes_start(const struct profile *profile)
{
    struct event_nodes nodes = {profile, RECORD_SET(struct thread_id), RECORD_SET(struct list),
                                allocate(profile->node_count, sizeof *nodes.candidates)};

    for (uint32_t index = (uint32_t)profile->node_count; profile->event_count && index--;) {
        const struct profile_node *node = &profile->nodes[index];
        /* An event's self time includes that of the sampled functions in it. */
        uint32_t holder = node->kind == PROFILE_SAMPLED ? node->parent : index;

        if (holder != PROFILE_NO_PARENT)
            nodes.candidates[holder].self_ns += node->figures.self_ns;
        if (holder == index)
            add_candidate(&nodes, index);
    }
    return nodes;
}

/* Of the first few in the list, the one with the most time left. */
static uint32_t choose(struct event_nodes *nodes, struct list_key key, uint32_t parent)
{
    key.parent = parent;
    struct list *list = record_set_find(&nodes->lists, &key);
    const struct candidate *candidates = nodes->candidates;
    bool link = parent == ANY_PARENT;
    if (!list)
        return NO_NODE;

    while (!candidates[list->first].calls && candidates[list->first].next[link] != NO_NODE)
        list->first = candidates[list->first].next[link];

    uint32_t best = list->first, node = best;
    for (int tried = 1; tried < MOST_TRIED && (node = candidates[node].next[link]) != NO_NODE;
         tried++)
        if (candidates[node].calls && candidates[node].self_ns > candidates[best].self_ns)
            best = node;
    return best;
}

static uint32_t find_by_key(struct event_nodes *nodes, struct list_key key, uint32_t outer)
{
    const struct profile *profile = nodes->profile;
    uint32_t scope = outer == NO_NODE ? PROFILE_NO_PARENT : scope_of_node(profile, outer);
    uint32_t node = choose(nodes, key, scope);

    /* Direct recursion is folded. */
    if (node == NO_NODE && outer != NO_NODE &&
        profile->sites[profile->nodes[scope].site].name == key.name)
        node = choose(nodes, key, profile->nodes[scope].parent);
    return node == NO_NODE ? choose(nodes, key, ANY_PARENT) : node;
}

uint32_t event_nodes_find(struct event_nodes *nodes, const struct profile_event *event,
                          uint32_t outer)
{
    struct list_key key = {.thread = {event->process, event->tid},
                           .name = nodes->profile->sites[event->site].name,
                           .category = event->category,
                           .detail = event->detail};
    if (!record_set_find(&nodes->threads, &key.thread))
        key.thread.tid = 0; /* It has ended, and was folded. */

    uint32_t node = find_by_key(nodes, key, outer);
    if (node == NO_NODE && key.detail) {
        key.detail = 0; /* It was past the cap on details. */
        node = find_by_key(nodes, key, outer);
    }
    if (node != NO_NODE) {
        struct candidate *candidate = &nodes->candidates[node];
        candidate->self_ns -= smaller_of(candidate->self_ns, event->self_ns);
        candidate->calls = subtract_known(candidate->calls, 1);
    }
    return node;
}

void event_nodes_free(struct event_nodes *nodes)
{
    record_set_free(&nodes->threads);
    record_set_free(&nodes->lists);
    free(nodes->candidates);
}
