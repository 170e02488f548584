/* Puts the pauses back into a recording's times, so that they line up with the wall clock. */
#ifndef TTRACE_WALL_CLOCK_H
#define TTRACE_WALL_CLOCK_H

#include "common/recording/access.h"

struct wall_clock {
    const struct recording_access *access;
    struct recording_gap *gaps; /* in order */
    size_t count, capacity;
};

void wall_clock_read(struct wall_clock *clock, struct recording_access *access);
void wall_clock_free(struct wall_clock *clock);

/* Nanoseconds from the process's start. What begins during a pause stands after it, and what ends
 * during one stands before it. */
uint64_t wall_clock_start(const struct wall_clock *clock, uint64_t time);
uint64_t wall_clock_end(const struct wall_clock *clock, uint64_t time);

/* When the clock first stood still after `time`, or UINT64_MAX. */
uint64_t wall_clock_next_pause(const struct wall_clock *clock, uint64_t time);

#endif
