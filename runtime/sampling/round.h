/* How the sampler was doing when a sighting was made. Times are in ticks. */
#ifndef TTRACE_ROUND_H
#define TTRACE_ROUND_H

#include "runtime/base/clock.h"

#include <stddef.h>

struct round {
    uint64_t interval; /* as planned */
    uint64_t lateness;
    uint64_t length;         /* of the latest one that has ended */
    size_t working, resting; /* threads */
    bool is_prompt;          /* the kernel lets it go ahead of others when it wakes */
    bool is_memoryless;      /* the time since the round before was drawn so, and is no weight */
    bool follows_stop;       /* that lateness is because the whole process was stopped */
    bool follows_absence;    /* there has been no sampler for a while */
};

static inline uint64_t round_few_intervals(const struct round *round)
{
    return 4 * round->interval;
}

/* The most time that one sample should stand for. */
static inline uint64_t round_heaviest_sample(const struct round *round)
{
    return round_few_intervals(round) + clock_ticks(4000000);
}

#endif
