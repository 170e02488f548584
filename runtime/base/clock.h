/* The clock of every time in the recording: ticks since the runtime started, less the pauses. */
#ifndef TTRACE_CLOCK_H
#define TTRACE_CLOCK_H

#include "common/base/counter.h"
#include "common/recording/recording.h"

extern const uint64_t *clock_quick_state __attribute__((visibility("hidden")));

/* The time; but negative as a signed number where clock_now_slowly() is needed: during a pause, and
 * where the cycle counter is unfit. A hook tests for that and for a step back in one comparison. */
static inline uint64_t clock_quick(void)
{
    uint64_t reading = counter_read();
    return reading -
           __atomic_load_n(__atomic_load_n(&clock_quick_state, __ATOMIC_RELAXED), __ATOMIC_RELAXED);
}

uint64_t clock_now_slowly(void);

/* It may step back a little, as between processors. Async-signal-safe. */
static inline uint64_t clock_now(void)
{
    uint64_t now = clock_quick();
    return (int64_t)now < 0 ? clock_now_slowly() : now;
}

/* The same for the sampler, which must stay out of libc. */
uint64_t clock_now_bare(void);

/* Likewise, with the length of all pauses so far. */
struct clock_moment {
    uint64_t time, paused;
};
struct clock_moment clock_moment(void);

bool clock_is_paused(void);

uint64_t clock_ticks(uint64_t ns);
uint64_t clock_ns(uint64_t ticks);

bool clock_wants_calibration(uint64_t now);

/* Notes whether the clock runs, for the child of a fork that is about to be made. */
void clock_before_fork(void);

/* The rest need the lock. */

void clock_start(void);

/* Measures a tick's length again, if enough time has passed to do better. */
void clock_calibrate(void);

/* Each is false if the clock was so already. */
bool clock_pause(void);
bool clock_resume(struct recording_gap *gap);

/* Fills in a header's clock. */
void clock_describe(struct recording_header *header);

/* Keeps the clock's state in the mapped header from now on, where other processes can change it.
 * NULL, in a forked child, goes back to the state at the fork. */
void clock_publish(struct recording_header *header);

#endif
