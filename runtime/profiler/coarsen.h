/* Making fewer stretches of many, with the same time in all. */
#ifndef TTRACE_COARSEN_H
#define TTRACE_COARSEN_H

#include "common/recording/recording.h"

#include <stddef.h>

enum { COARSEN_MOST = 64 };

/* Adds the second to the first, which keeps its node. */
void coarsen_join(struct recording_stretch *sum, const struct recording_stretch *part);

/* Turns up to COARSEN_MOST stretches into at most `room`, and returns how many. It keeps each
 * node's time if it can, and as much as it can of when that was. Needs the lock. */
size_t coarsen(struct recording_stretch *stretches, size_t count, size_t room);

#endif
