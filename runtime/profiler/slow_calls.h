/* The longest calls of each site, with their details and what they spent their time in. */
#ifndef TTRACE_SLOW_CALLS_H
#define TTRACE_SLOW_CALLS_H

#include "common/recording/recording_latency.h"
#include "runtime/profiler/profiler.h"

struct ended_call {
    uint64_t start, ticks;
    const struct recording_frame *frame; /* the innermost, about to close; NULL for a span */
};

/* Holds on to the innermost scope's detail, which the call tree has no room for, in case that call
 * turns out to be slow. */
void slow_calls_hold_detail(struct profiler *profiler, const char *text);

/* Puts the call in the place of the shortest, and raises `slow_above`. Needs the lock. */
void slow_calls_add(struct profiler *profiler, struct recording_latency *latency,
                    const struct ended_call *call);

/* In a forked child. */
void slow_calls_forget_all(void);

#endif
