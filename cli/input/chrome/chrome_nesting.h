/* Builds a thread's call tree from slices that need not nest.
 *
 * Each instant belongs to the slice that started last, of those that are open. So a slice that
 * outlasts the one around it is split where that one ends, and goes on one level up; it is still
 * one call, and counts as one overlap. An overlap of up to a microsecond is taken for a rounding
 * error, and cut off. */
#ifndef TTRACE_CHROME_NESTING_H
#define TTRACE_CHROME_NESTING_H

#include "cli/input/chrome/chrome_events.h"

/* The slices are by start, the longer first, and none is before time 0. False at the limit on call
 * paths. */
bool chrome_nest(struct profile *profile, uint32_t thread, const struct chrome_slice *slices,
                 size_t count, bool with_events);

#endif
