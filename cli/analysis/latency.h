/* How long one call of each timed function, block and span takes, and which calls were slowest.
 *
 * A process's own histograms cover every call. One that has none, from another tool or an older
 * release, gives what its timeline holds, so profiles should be read with their events. */
#ifndef TTRACE_LATENCY_H
#define TTRACE_LATENCY_H

#include "cli/analysis/durations.h"
#include "cli/analysis/slowest.h"
#include "cli/base/key_set.h"

/* Its strings are interned. */
struct latency_row {
    const char *name;
    const char *file; /* or NULL */
    uint32_t line;
    bool is_span;
    double total_ns; /* roughly */
    struct durations durations;
    struct slowest slowest;
    bool is_without_slowest; /* for the sake of `most_with_slowest` */
};

/* Set the first two, and zero the rest. */
struct latencies {
    const char *name; /* a NAME, whose matches make one row; NULL for a row each */
    /* Unless it is 0, only so many rows keep their slowest calls: those that have the longest. */
    size_t most_with_slowest;
    struct key_set keys;
    struct latency_row *rows; /* for each key */
};

/* With the profile's time map, the rows get their slowest calls too, and the profile may gain rows
 * of latencies and slow calls. Otherwise `map` is NULL. */
void latencies_add(struct latencies *latencies, const struct tree *tree,
                   const struct time_map *map);

/* The rows that have calls, the one with the most time first. With a NAME there is exactly one if
 * anything matched, calls or not. The caller frees the array, which is valid as long as the sums.
 */
struct latency_row *latencies_sorted(const struct latencies *latencies, size_t *count);

void latencies_free(struct latencies *latencies);

#endif
