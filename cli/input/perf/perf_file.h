/* Reads a perf.data file as a trace. The binaries that ran must still be there. */
#ifndef TTRACE_PERF_FILE_H
#define TTRACE_PERF_FILE_H

#include "cli/input/base/input_error.h"
#include "common/profile/profile.h"

bool is_perf_file(int descriptor);

/* Fills an empty profile, and says on stderr what is missing from it. After a failure the profile
 * is only fit to be freed. */
bool perf_file_read(int descriptor, struct profile *profile, struct input_error *error);

#endif
