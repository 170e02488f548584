/* How many calls took how long, summed over processes whose histograms have different bounds. */
#ifndef TTRACE_DURATIONS_H
#define TTRACE_DURATIONS_H

#include <stddef.h>
#include <stdint.h>

/* The calls that took at least low_ns, and less than high_ns. */
struct duration_bin {
    uint64_t low_ns, high_ns, calls;
};

/* All zeros is empty. */
struct durations {
    uint64_t calls;
    uint64_t min_ns, max_ns; /* of those that were seen */
    /* Of the unseen calls it is only known that each took less than unseen_below_ns. */
    uint64_t unseen, unseen_below_ns;
    struct duration_bin *bins; /* in order, and each about 1% wide */
    size_t bin_count;
};

/* Adds calls that took about `ns`. They belong to a set whose exact extremes are the last two. */
void durations_add(struct durations *durations, uint64_t calls, uint64_t ns, uint64_t min_ns,
                   uint64_t max_ns);

void durations_add_unseen(struct durations *durations, uint64_t below_ns, uint64_t calls);

/* The shortest time within which that share of the calls finished: 0 gives the minimum, and 100 the
 * maximum. PROFILE_UNKNOWN if it depends on calls that were not seen. */
uint64_t durations_percentile(const struct durations *durations, unsigned percent);

/* The seen calls in adjoining bins with round bounds, some 20 at most. The caller frees them. */
struct duration_bin *durations_histogram(const struct durations *durations, size_t *count);

void durations_free(struct durations *durations);

#endif
