/* What the runtime's one lock is made of; lock.h is how the program's threads take it. A thread
 * that waits for it lends its priority to the holder. A forked child finds it free. */
#ifndef TTRACE_MUTEX_H
#define TTRACE_MUTEX_H

#include "runtime/base/check.h"

#include <stdbool.h>
#include <stdint.h>

#define ASSERT_LOCKED() ASSERT(mutex_is_held())

/* Once, by the holder, before any other thread can use it. */
void mutex_set_up(void);

/* Only with signals blocked, as the sampler and the tick's handler have them. */
void mutex_acquire(void);
void mutex_release(void);

/* The same in the other order, which saves a system call. The first's result is for the second,
 * which goes ahead of those who wait for a shorter queue. */
uint32_t mutex_lend(void);
void mutex_take_back(uint32_t id);

/* By the calling thread, or a child of clone() that shares its thread-locals. */
bool mutex_is_held(void);

/* Whether the calling thread itself holds it. */
bool mutex_would_deadlock(void);

/* Whether this is a forked child in which mutex_accept_fork() has not been called. */
bool mutex_is_in_new_child(void);
void mutex_accept_fork(void);

/* Whether the kernel leaves its mark on every child. If not, a child has to call the second. */
bool mutex_notices_forks(void);
void mutex_note_fork(void);

#endif
