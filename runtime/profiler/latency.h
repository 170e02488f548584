/* Counts each call by its length, and keeps the extremes. */
#ifndef TTRACE_LATENCY_H
#define TTRACE_LATENCY_H

#include "common/recording/recording_latency.h"
#include "runtime/profiler/frames.h"
#include "runtime/profiler/slow_calls.h"

/* Counts a call of a node's site. It takes the lock for a length unlike any that the thread has
 * seen there, and for one of the process's shortest or longest calls. */
void latency_add(struct profiler *profiler, struct view view, struct recording_node *node,
                 const struct ended_call *call);

/* The hook counts a call of fewer ticks than this by itself. */
enum { LATENCY_QUICK_TICKS = 1 << 14 };

extern uint8_t latency_quick_buckets[LATENCY_QUICK_TICKS] __attribute__((visibility("hidden")));

_Static_assert(RECORDING_UNIT == sizeof(uint64_t), "references must step from count to count");

/* The count for such a call, or NULL if it needs latency_add() or is of no latency. */
HOT uint64_t *latency_quick_count(struct view view, struct recording_node *node, uint64_t ticks)
{
    uint32_t lengths = LOAD(node->quick_lengths);

    if (UNLIKELY(ticks - (uint16_t)lengths >= lengths >> 16))
        return NULL;
    return at(view, node->likely_count = node->quick_counts + latency_quick_buckets[ticks]);
}

/* In a forked child. */
void latency_forget_all(void);

#endif
