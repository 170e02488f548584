/* Copies processes from one profile to another. */
#ifndef TTRACE_PROFILE_COPY_H
#define TTRACE_PROFILE_COPY_H

#include "common/profile.h"

/* Appends the processes of `from` to `to`, with all that is theirs. `wanted` has a flag for each
 * process, or is NULL for all. Exits if memory runs out. */
void profile_copy(struct profile *to, const struct profile *from, const bool *wanted);

/* Adds only the strings and the sites, and gives each one's index in `to`. */
void profile_copy_names(struct profile *to, const struct profile *from, profile_string *strings,
                        uint32_t *sites);

#endif
