/* When the calls of a suspended fiber or coroutine began. Saved stacks are shared, and so cannot
 * say. The times wait in a table, by an address that is the fiber's own. */
#ifndef TTRACE_SUSPENDED_H
#define TTRACE_SUSPENDED_H

#include "runtime/profiler/profiler.h"

/* Takes the calls out of the scopes above `base`, which are about to close without ending. */
void suspended_put(struct profiler *profiler, recording_ref base, const void *address);

/* Gives them back to the scopes above `base`, which have just been opened again. */
void suspended_take(struct profiler *profiler, recording_ref base, const void *address);

/* In a forked child, whose calls those are not. */
void suspended_forget_all(void);

#endif
