/* The thread that reads every profiler's word.
 *
 * It is made with clone(), so libc does not know of it. The program keeps the single-threaded fast
 * paths of malloc, stdio and shared_ptr, ends when its own last thread does, and can start it from
 * any hook and in a forked child, where pthread_create() could deadlock in the program's allocator.
 * In return, the thread has no thread-local storage and must never call libc. */
#ifndef TTRACE_SAMPLER_H
#define TTRACE_SAMPLER_H

/* Says that the process has sampled sites, and starts it. Needs the lock. */
void sampler_want(void);

/* Starts it again if it is wanted and has ended. Needs the lock. */
void sampler_keep_running(void);

/* Ends it and waits until it has gone; and undoes that. They nest, and take the lock. */
void sampler_hold(void);
void sampler_release(void);

/* In a forked child. */
void sampler_forget(void);

#endif
