/* The time between two sightings of a thread that has run. One sample stands for it, but for the
 * parts that the kernel's figures place better, or that are too long. All of it needs the lock. */
#ifndef TTRACE_INTERVAL_H
#define TTRACE_INTERVAL_H

#include "runtime/sampling/round.h"
#include "runtime/sampling/watch_state.h"

struct interval {
    struct period whole;
    struct period period; /* what is left for the sample */
    uint64_t end;
    recording_ref place; /* at its end; 0 if that is not known */
};

/* From the thread's last sighting. It books those parts. */
struct interval interval_until(struct watch *watch, const struct sighting *sighting,
                               const struct round *round, recording_ref place);

/* Books time as not seen, `cpu` of which was on a processor. */
void interval_give_up(struct watch *watch, uint64_t ticks, uint64_t cpu, uint32_t blind_spots);

#endif
