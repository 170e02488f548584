/* What a profile's samples and its timeline say about when each node had its time. */
#ifndef TTRACE_EVIDENCE_H
#define TTRACE_EVIDENCE_H

#include "cli/arithmetic/portions.h"

/* The owners are nodes, and the periods are on the axis and within their process's. */
struct evidence {
    struct portions seen;  /* a node's own time, from the one source that is best for that node */
    struct portions slack; /* in a scope's long calls, the time of callees too short to be events */
    struct portions calls; /* one nanosecond at the start of each call on the timeline */
    struct portions roots; /* the outermost of those calls, in order; their owners are threads */
};

/* Only `calls` and `roots` are grouped. It sorts the profile's events. */
struct evidence evidence_gather(struct profile *profile, const struct axis *axis);

/* A period of a process's own time as one of the axis, cut to the process and never empty. */
struct period period_on_axis(const struct axis *axis, const struct profile_process *process,
                             uint64_t start_ns, uint64_t end_ns);

/* Whether each of the node's calls is on the timeline. `calls` is the evidence's. */
static inline bool has_every_call(const struct portions *calls, uint32_t node,
                                  const struct figures *figures)
{
    return calls->starts[node + 1] - calls->starts[node] == figures->calls;
}

#endif
