/* Sampling, as the rest of the runtime sees it. */
#ifndef TTRACE_SAMPLING_H
#define TTRACE_SAMPLING_H

#include "runtime/threads/threads.h"

extern const struct thread_observer sampling_observer;

/* These take the lock if they need it. */

/* Gives the calling thread what it takes to get a tick, if sampling has started. */
void sampling_prepare_thread(void);

/* The calling thread's scheduling has changed. */
void sampling_follow_scheduling(void);

/* The calling thread is about to make a child, which may run in its memory. */
void sampling_before_clone(void);

/* Around a call that changes the calling thread's signal mask or signal stack. */
void sampling_hold_tick(void);
void sampling_release_tick(void);

/* Starts the sampler again after sampler_hold(). */
void sampling_release_sampler(void);

/* The rest need the lock. */

/* Starts sampling, if this is the first call. */
void sampling_start(bool has_sampled_sites);

/* In a forked child: first, and once its thread has a profiler. */
void sampling_forget_all(void);
void sampling_continue(void);

/* Brings the recording up to date with a thread's clocks. */
void sampling_settle(struct profiler *profiler);

/* The calling thread is about to pause the clock; and has resumed it. */
void sampling_before_pause(void);
void sampling_after_resume(void);

#endif
