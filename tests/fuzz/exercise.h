/* What must hold of any profile that a reader accepts. Each function aborts where it does not. */
#ifndef TTRACE_EXERCISE_H
#define TTRACE_EXERCISE_H

#include "cli/input/files/trace_reader.h"

/* trace_read() from memory. A refusal must have a cause. */
bool exercise_read(const void *bytes, size_t size, enum read_extent extent,
                   struct profile *profile);

/* Every view adds up, the profile survives being merged, and less itself it is nothing. */
void exercise_profile(struct profile *profile);

#endif
