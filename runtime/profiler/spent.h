/* What the callees of a thread's open scopes have spent in each category, so that a call which
 * turns out to be slow can say where its time went.
 *
 * To keep this out of the hooks' fast path, the clock is cut into steps of a few microseconds, and
 * only a scope that crosses from one into the next is accounted for. One of a step's length or more
 * counts exactly. A shorter one stands for a whole step, which is right on average. */
#ifndef TTRACE_SPENT_H
#define TTRACE_SPENT_H

#include "runtime/profiler/frames.h"

/* A power of two, or 0. A scope that is long enough for the timeline always crosses one. */
extern uint64_t spent_step __attribute__((visibility("hidden")));

static inline bool spent_crosses_step(uint64_t start, uint64_t end)
{
    return (start ^ end) >= spent_step;
}

struct spent_part {
    uint64_t ticks;
    uint32_t category;
};

/* After timeline_start(). */
void spent_start(void);

/* For the innermost scope, which crosses a step and is about to close after that many ticks: adds
 * its time to that of its caller's callees. */
void spent_hand_to_caller(struct profiler *profiler, struct view view,
                          const struct recording_frame *frame, uint64_t ticks);

/* Before that: divides its ticks among at most `room` categories, and returns how many. Needs the
 * lock. */
size_t spent_by_category(const struct profiler *profiler, const struct recording_frame *frame,
                         uint64_t ticks, struct spent_part *parts, size_t room);

#endif
