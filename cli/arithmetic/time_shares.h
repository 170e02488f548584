/* Each node's figures in each interval, read from a time map. The shares of neighbouring intervals
 * add up exactly to that of their union, but for variances and unknown calls.
 *
 * A call counts in the interval in which it starts. A node's calls are unknown in a part of its
 * time unless all of them are on the timeline. A share is `estimated` unless it is exact. */
#ifndef TTRACE_TIME_SHARES_H
#define TTRACE_TIME_SHARES_H

#include "cli/arithmetic/time_map.h"

struct time_share {
    uint32_t node;
    size_t interval;
    struct figures figures;
    const struct profile_wait *waits; /* some may be 0 */
    size_t wait_count;
};

typedef void time_share_visitor(void *context, const struct time_share *share);

/* Visits each share that has time or calls, by node and then by interval. Together the intervals
 * hold what the map's window does. */
void time_shares_visit(const struct time_map *map, const struct intervals *intervals,
                       time_share_visitor *visitor, void *context);

/* The same for one period of the axis, whatever the map's window. `wanted` has a flag for each
 * node, or is NULL for all. */
void time_shares_visit_period(const struct time_map *map, struct period period, const bool *wanted,
                              time_share_visitor *visitor, void *context);

/* For each thread, the part of its untraced time that is in that period, out of WHOLE_PART: before
 * the period's start, and before its end. The caller frees the pairs. */
struct period *time_shares_untraced(const struct time_map *map, struct period period);

#endif
