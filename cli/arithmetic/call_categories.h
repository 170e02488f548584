/* What a thread spent one call's time in. */
#ifndef TTRACE_CALL_CATEGORIES_H
#define TTRACE_CALL_CATEGORIES_H

#include "cli/arithmetic/time_map.h"

struct category_time {
    profile_string category; /* 0 for none */
    uint64_t ns;
};

struct category_times {
    struct category_time *items; /* longest first; the caller frees them */
    size_t count;
};

/* The time by category of one of the profile's threads in a period of the axis, as a window would
 * give it. Categories are the nodes' as they are now. */
struct category_times thread_categories(const struct profile *profile, const struct time_map *map,
                                        uint32_t thread, struct period period);

/* Where one of the profile's slow calls is on the map's axis. */
struct period slow_call_period(const struct profile *profile, const struct time_map *map,
                               const struct profile_slow_call *call);

/* The same times for a slow call, and they add up to its duration. They are its slow_parts, if it
 * has any. Else they are in the proportions of what its thread did under that function meanwhile,
 * and a call that nothing saw is all in the function's own category. It takes time in proportion to
 * the size of the profile. */
struct category_times slow_call_categories(const struct profile *profile,
                                           const struct time_map *map, uint32_t slow_call);

#endif
