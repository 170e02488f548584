/* Makes a profile of perf's samples, as profile.h describes one. */
#ifndef TTRACE_PERF_PROFILE_H
#define TTRACE_PERF_PROFILE_H

#include "cli/input/perf/samples.h"
#include "common/profile/profile.h"

/* Fills an empty profile, and says on stderr what is missing from it. The samples must have a
 * process and their clock_to_unix_ns. Afterwards they are only fit to be freed. */
void perf_profile(struct samples *samples, bool is_complete, struct profile *profile);

#endif
