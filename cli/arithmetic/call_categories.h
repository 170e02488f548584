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

/* A slow call's times by category, which add up to its duration. They are its slow_parts, if it
 * has any. Else they are in the proportions of what its thread did under that function meanwhile,
 * and a call that nothing saw is all in the function's own category. It takes time in proportion to
 * the size of the profile. */
struct category_times slow_call_categories(const struct profile *profile,
                                           const struct time_map *map, uint32_t slow_call);

#endif
