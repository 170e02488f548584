/* Stacks of open scopes, put away and brought back. A *path* is a number that stands for a whole
 * stack. Equal stacks share one, so a fiber that is never resumed leaks nothing, and it is good on
 * any thread and in a forked child. 0 is a stack that there was no room to keep. */
#ifndef TTRACE_POSITION_H
#define TTRACE_POSITION_H

#include "profiler.h"

#define POSITION_NO_SCOPE 1U
/* In a frame's `path`: its scope has had a new detail since. */
#define POSITION_OUTDATED (1U << 31)

/* The path of all that is open. */
uint32_t position_path(struct profiler *profiler);

/* Closes what is not on the path and opens what is missing, without counting calls. The caller sets
 * the word's site and context. */
void position_reopen(struct profiler *profiler, uint32_t path, uint64_t now);

/* The path of the scopes above an open frame, as if there were none below. */
uint32_t position_path_above(struct profiler *profiler, recording_ref frame);

/* Opens such a path's scopes on top of those that are open, and sets the word. */
void position_nest(struct profiler *profiler, uint32_t path);

#endif
