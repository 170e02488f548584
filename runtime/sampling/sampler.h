/* The thread that visits all the others.
 *
 * It is made with clone(), so libc does not know of it. The program keeps the single-threaded fast
 * paths of malloc, stdio and shared_ptr, ends when its own last thread does, and can start it from
 * any hook and in a forked child, where pthread_create() could deadlock in the program's allocator.
 * In return, the thread has no thread-local storage and must never call libc. */
#ifndef TTRACE_SAMPLER_H
#define TTRACE_SAMPLER_H

#include "runtime/sampling/watch.h"

/* Ends it and waits until it has gone; and undoes that, but for starting it. They nest, and take
 * the lock. */
void sampler_hold(void);
void sampler_release(void);

/* The rest need the lock. */

/* Starts it, unless it runs, is held or cannot run. */
void sampler_keep_running(void);

/* How it is doing, for a sighting that is not its own. */
struct round sampler_round(void);

/* Ends its long sleep during a pause. */
void sampler_wake(void);

/* In a forked child. */
void sampler_forget(void);

#endif
