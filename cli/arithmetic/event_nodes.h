/* Finds the node that each call on the timeline was counted in. An event names only its site and
 * its thread's id, so the calls around it must tell its path. */
#ifndef TTRACE_EVENT_NODES_H
#define TTRACE_EVENT_NODES_H

#include "common/base/record_set.h"
#include "common/profile/profile.h"

#define NO_NODE UINT32_MAX

struct event_nodes {
    const struct profile *profile;
    struct record_set threads, lists;
    struct candidate *candidates; /* for each node */
};

struct event_nodes event_nodes_start(const struct profile *profile);

/* The node of a scope's event, or NO_NODE. `outer` is that of the event around it, or NO_NODE. Ask
 * once for each event: of several nodes that fit, one is chosen that still has time to explain. */
uint32_t event_nodes_find(struct event_nodes *nodes, const struct profile_event *event,
                          uint32_t outer);

void event_nodes_free(struct event_nodes *nodes);

/* The SCOPE that has the callees of this SCOPE or DETAIL. */
static inline uint32_t scope_of_node(const struct profile *profile, uint32_t node)
{
    return profile->nodes[node].kind == PROFILE_DETAIL ? profile->nodes[node].parent : node;
}

#endif
