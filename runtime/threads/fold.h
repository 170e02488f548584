/* Finished threads past the cap on those are added up by name, so that a server can start any
 * number of them in a recording of bounded size. Both functions need the lock. */
#ifndef TTRACE_FOLD_H
#define TTRACE_FOLD_H

#include "runtime/profiler/profiler.h"

/* Moves the figures of a thread that has gone to the record of its name, and leaves its own record
 * empty. False, with nothing moved, if there is no room. Within profiler_begin_change(). */
bool fold_thread(struct profiler *profiler);

/* In a forked child. */
void fold_forget_all(void);

#endif
