/* The runtime's one lock, for all that is not the hot path. Signals are blocked while it is held,
 * so a handler never meets half-made changes and never jumps out of them. Whoever holds it does a
 * small piece of work, and never waits for another thread.
 *
 * It is not held across fork(), where it could deadlock with the program's own handlers. Instead,
 * what a child inherits is consistent after every store, and the child finds the lock free. */
#ifndef TTRACE_LOCK_H
#define TTRACE_LOCK_H

#include "runtime/base/mutex.h"

#include <stdbool.h>
#include <stdint.h>

struct hold {
    uint64_t signal_mask;
};

/* Called under the lock when it is first taken in a forked child. */
typedef void lock_fork_handler(void);

/* Once, under the lock, before any other thread can use it. */
void lock_set_up(lock_fork_handler *forked);

/* False if this thread holds the lock already: it is in the handler of a fault, or in the program's
 * allocator, called from libc. The caller then drops what it was doing. */
bool lock_enter(struct hold *hold);
void lock_leave(const struct hold *hold);

/* Lets others in, in the middle of long work. */
void lock_yield(void);

#endif
