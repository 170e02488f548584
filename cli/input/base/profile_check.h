/* Whether a profile that was read from a file keeps the promises of profile.h. */
#ifndef TTRACE_PROFILE_CHECK_H
#define TTRACE_PROFILE_CHECK_H

#include "cli/input/base/input_error.h"
#include "common/profile/profile.h"

/* Of events it checks only the indices. */
bool profile_check(const struct profile *profile, struct input_error *error);

/* Adds to `bound`, which starts at 0, so that it is above any sum that a view can make of the
 * times and counts so far. False if that passes INT64_MAX. */
bool profile_check_sums(const struct profile *profile, int64_t *bound);

#endif
