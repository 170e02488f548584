/* The clock of every time in the recording: ticks since the runtime started, less the pauses. */
#ifndef TTRACE_CLOCK_H
#define TTRACE_CLOCK_H

#include "common/base/counter.h"
#include "common/recording/recording.h"

extern uint64_t clock_counter_offset __attribute__((visibility("hidden")));

/* The time; but negative as a signed number where clock_now() is needed: during a pause, and where
 * the cycle counter is unfit. A hook tests for that and for a step back in one comparison. */
static inline uint64_t clock_quick(void)
{
    uint64_t reading = counter_read();
    return reading - __atomic_load_n(&clock_counter_offset, __ATOMIC_RELAXED);
}

/* It may step back a little, as between processors. Async-signal-safe. */
uint64_t clock_now(void);

/* The same for the sampler, which must stay out of libc. */
uint64_t clock_now_bare(void);

bool clock_is_paused(void);

uint64_t clock_ticks(uint64_t ns);
uint64_t clock_ns(uint64_t ticks);

/* The rest need the lock. */

void clock_start(void);

/* Measures a tick's length again, if enough time has passed to do better. */
void clock_calibrate(void);
bool clock_wants_calibration(uint64_t now);

void clock_pause(void);

/* Returns the pause's length in ticks. */
uint64_t clock_resume(void);

/* Keeps the header's clock up to date from now on, with its timeline beginning at `start`, which is
 * `start_unix_ns` on the wall clock. NULL ends that. */
void clock_publish(struct recording_header *header, uint64_t start, uint64_t start_unix_ns);

#endif
