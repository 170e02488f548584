/* A recording's clock, which the traced process and the command may both pause and resume.
 *
 * Its whole state is one word, which changes only by compare-and-swap. While the clock runs, the
 * word is what to take from a reading to get the time: the `origin`, which is the reading at time
 * 0, plus the length of all pauses. During a pause it is the origin, plus RECORDING_PAUSED, plus
 * the time. A hook that takes the word from a reading then gets a negative number. Whatever the
 * word holds, it can only make times wrong. */
#ifndef TTRACE_RECORDING_CLOCK_H
#define TTRACE_RECORDING_CLOCK_H

#include "common/base/counter.h"
#include "common/recording/recording.h"

#include <stdbool.h>

#define RECORDING_PAUSED (1ULL << 62)

static inline bool recording_is_paused(uint64_t origin, uint64_t state)
{
    return (state - origin) & RECORDING_PAUSED;
}

static inline uint64_t recording_time(uint64_t origin, uint64_t state, uint64_t reading)
{
    if (recording_is_paused(origin, state))
        return (state - origin) % RECORDING_PAUSED;
    return (int64_t)(reading - state) < 0 ? 0 : reading - state;
}

/* The reading for a process on this machine, given CLOCK_MONOTONIC. */
static inline uint64_t recording_reading(const struct recording_header *header, uint64_t now_ns)
{
    return header->clock == RECORDING_COUNTER ? counter_read() : now_ns;
}

/* False if it was paused already. */
static inline bool recording_pause(uint64_t origin, uint64_t *state, uint64_t reading)
{
    uint64_t seen = __atomic_load_n(state, __ATOMIC_ACQUIRE);
    uint64_t paused = origin + RECORDING_PAUSED + recording_time(origin, seen, reading);

    return !recording_is_paused(origin, seen) &&
           __atomic_compare_exchange_n(state, &seen, paused, false, __ATOMIC_ACQ_REL,
                                       __ATOMIC_RELAXED);
}

/* False if it was running already. Otherwise *gap is what the timeline needs to know. */
static inline bool recording_resume(uint64_t origin, uint64_t *state, uint64_t reading,
                                    struct recording_gap *gap)
{
    uint64_t seen = __atomic_load_n(state, __ATOMIC_ACQUIRE);

    gap->at = recording_time(origin, seen, reading);
    gap->ticks = recording_elapsed(gap->at, recording_time(origin, origin, reading));
    return recording_is_paused(origin, seen) &&
           __atomic_compare_exchange_n(state, &seen, origin + gap->ticks, false, __ATOMIC_ACQ_REL,
                                       __ATOMIC_RELAXED);
}

/* The same two for another process, which has mapped a header of format 2 or later for writing. */
static inline bool recording_pause_from_outside(struct recording_header *header, uint64_t now_ns)
{
    return recording_pause(header->clock_origin, &header->clock_state,
                           recording_reading(header, now_ns));
}

static inline bool recording_resume_from_outside(struct recording_header *header, uint64_t now_ns)
{
    struct recording_gap gap;

    if (!recording_resume(header->clock_origin, &header->clock_state,
                          recording_reading(header, now_ns), &gap))
        return false;

    uint64_t count = __atomic_fetch_add(&header->outside_gap_count, 1, __ATOMIC_RELAXED);
    header->outside_gaps[count % RECORDING_OUTSIDE_GAPS] = gap;
    return true;
}

#endif
