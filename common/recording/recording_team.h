/* When an OpenMP worker's wait at the end of a region was over.
 *
 * A worker runs no traced code between the barrier that ends one region and the body of the next,
 * which may never come. So its wait stays open, and whoever looks at it ends it at the time that
 * the team's first thread has noted for the region's end. */
#ifndef TTRACE_RECORDING_TEAM_H
#define TTRACE_RECORDING_TEAM_H

#include "common/recording/recording.h"

#include <stdbool.h>

enum {
    RECORDING_TEAM_ENDS = 256,
    RECORDING_REGIONS = 1 << 10, /* a team's regions are numbered modulo this */
};

/* The regions that one thread starts at one depth of nesting. */
struct recording_team {
    uint64_t region; /* the one that runs, or is to come next */
    uint64_t ends[RECORDING_TEAM_ENDS];
};

#define RECORDING_STILL_WAITS UINT64_MAX

/* A thread's `team_wait` is 0, or one of these two. Before a region's end is overwritten, the first
 * thread gives it to those that still refer to it. */
static inline uint64_t recording_wait_for(recording_ref team, uint32_t region)
{
    return (uint64_t)team << 32 | region << 1;
}

static inline uint64_t recording_wait_until(uint64_t end)
{
    return end << 1 | 1;
}

/* The team that a wait refers to, or 0. */
static inline recording_ref recording_wait_team(uint64_t wait)
{
    return wait & 1 ? 0 : (recording_ref)(wait >> 32);
}

/* The wait's end, or RECORDING_STILL_WAITS. `team` is the wait's, or NULL. */
static inline uint64_t recording_wait_end(uint64_t wait, const struct recording_team *team)
{
    uint32_t region = (uint32_t)wait >> 1;

    if (wait & 1)
        return wait >> 1;
    if (!team || __atomic_load_n(&team->region, __ATOMIC_ACQUIRE) == region)
        return RECORDING_STILL_WAITS;
    return __atomic_load_n(&team->ends[region % RECORDING_TEAM_ENDS], __ATOMIC_RELAXED);
}

#endif
