/* Whether a window or an interval is too narrow for what its trace has kept. */
#ifndef TTRACE_BLUR_H
#define TTRACE_BLUR_H

#include "cli/arithmetic/time_map.h"

enum blur_cause {
    BLUR_NONE,
    BLUR_SAMPLES,     /* they are too far apart, or were put together into longer intervals */
    BLUR_SHORT_CALLS, /* there are no samples, and calls below the granularity have no times */
    BLUR_NO_TIMES,    /* no sample says when: a trace of format 1, or a sampler that was away */
    BLUR_CAUSES
};

/* Time is *guessed* if it is an even share of something that reaches past the window's edge, and
 * might as well have been outside. All zeros is nothing. */
struct blur {
    /* By TIME_WALL and TIME_CPU, so that idle threads do not hide a blurred busy one. */
    double ns[TIME_WAIT], guessed_ns[TIME_WAIT];
    double cause_ns[BLUR_CAUSES];
    uint64_t coarsest_ns[BLUR_CAUSES]; /* the longest time whose inside is not known */
};

/* Adds the map's window to `blur`. `is_left_out` has a flag for each thread, or is NULL. */
void blur_add_window(struct blur *blur, const struct time_map *map, const bool *is_left_out);

/* Adds to a blur for each of the intervals. */
void blur_add_intervals(struct blur *blurs, const struct time_map *map, const bool *is_left_out,
                        const struct intervals *intervals);

void blur_add(struct blur *sum, const struct blur *part);

/* The guessed part of its time, from 0 to 1. */
double blur_part(const struct blur *blur);

/* The main cause, or BLUR_NONE if too little is guessed to be worth a word. */
enum blur_cause blur_cause(const struct blur *blur);

#endif
