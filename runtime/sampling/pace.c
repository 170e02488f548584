#include "runtime/sampling/pace.h"

#include "common/profile/figures.h"
#include "common/recording/recording.h"

enum {
    SAMPLES_PER_AGE = 2000,
    NS_PER_VISIT = 100000,
    SLOWEST_NS = 2 * PACE_LONGEST_NS,
    /* The part of a processor that the sampler takes for each working thread: */
    INTRUDING_PART = 16, /* at most, where the program has none to spare */
    LASTING_PART = 100,  /* in the long run */
    VISITS_REMEMBERED = 256,
};

void pace_note_round(struct pace *pace, size_t working, uint64_t resting_ns, bool intrudes)
{
    uint64_t visits = larger_of(working, 1);

    pace->clock_ns += resting_ns;
    pace->visits += visits;
    pace->intruded += intrudes ? visits : 0;
}

void pace_note_clock(struct pace *pace, uint64_t clock_ns)
{
    pace->cpu_ns += recording_elapsed(pace->clock_ns, clock_ns);
    pace->clock_ns = clock_ns;
    pace->visit_ns = pace->cpu_ns / larger_of(pace->visits, 1);
    pace->intrudes = pace->intruded > pace->visits / 4;
    while (pace->visits > VISITS_REMEMBERED) {
        pace->cpu_ns /= 2;
        pace->visits /= 2;
        pace->intruded /= 2;
    }
}

uint64_t pace_interval_ns(const struct pace *pace, uint64_t age_ns, size_t working)
{
    uint64_t shortest =
        larger_of(PACE_SHORTEST_NS, pace->intrudes * pace->visit_ns * INTRUDING_PART);
    uint64_t longest = larger_of(PACE_LONGEST_NS, pace->visit_ns * LASTING_PART);
    uint64_t ns = smaller_of(larger_of(age_ns / SAMPLES_PER_AGE, shortest), longest);

    return larger_of(smaller_of(ns, SLOWEST_NS), working * NS_PER_VISIT);
}

static uint64_t random_below(uint64_t limit, uint64_t *random)
{
    *random = *random * 6364136223846793005ULL + 1442695040888963407ULL;
    return (*random >> 33) % limit;
}

uint64_t pace_jittered(uint64_t ns, uint64_t *random)
{
    return ns / 2 + random_below(ns, random);
}

uint64_t pace_memoryless(uint64_t ns, uint64_t *random)
{
    enum { STEPS_PER_MEAN = 16, MOST_STEPS = 4 * STEPS_PER_MEAN };
    uint64_t step = ns / STEPS_PER_MEAN, steps = 0;

    while (steps < MOST_STEPS && random_below(STEPS_PER_MEAN, random))
        steps++;
    return steps * step + step / 2 + random_below(step, random);
}
