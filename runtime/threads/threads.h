/* The one owner of a thread's life.
 *
 * A thread gets a profiler at its first traced code, and is *attached* once that has a place in the
 * recording. It is *ending* from its last destructor on, and may still run traced code then. When
 * the kernel says that it has gone, it is *reaped*: its figures stay, and its profiler serves the
 * next thread. */
#ifndef TTRACE_THREADS_H
#define TTRACE_THREADS_H

#include "runtime/profiler/profiler.h"

/* `attached` and `reaped` are called by any thread, and the others by the thread itself. All but
 * `starting` and `started` are called under the lock. The first of those is for slow work, which is
 * then no part of the thread's time. */
struct thread_observer {
    void (*created)(struct profiler *profiler);
    void (*starting)(void);
    void (*attached)(struct profiler *profiler);
    void (*started)(void);
    void (*ending)(struct profiler *profiler);
    void (*reaped)(struct profiler *profiler);
};

struct profiler *threads_adopt(void);

/* This thread's profiler, made and attached if need be. NULL if it cannot record. */
static inline struct profiler *threads_profiler(void)
{
    struct profiler *profiler = this_profiler;
    return __atomic_load_n(&profiler->attached, __ATOMIC_ACQUIRE) ? profiler : threads_adopt();
}

/* The rest need the lock. */

void threads_set_up(const struct thread_observer *observer);

/* Gives a profiler its place in the recording, which is made if need be. */
bool threads_attach(struct profiler *profiler);

/* The profilers that have not been reaped. Reaping one moves the last into its place. */
struct profiler *const *threads_live(size_t *count);

/* Calls `visit` for each of them, and lets others have the lock in between. It may reap the one
 * that it is given. One that starts meanwhile may be left out, and another be visited twice. */
void threads_for_each(void (*visit)(struct profiler *profiler));

/* Reaps a thread if it has gone. */
bool threads_reap(struct profiler *profiler);

/* The same for a few of those that are ending. */
void threads_reap_ending(void);

/* No thread is reaped between these two, so that no figure moves under a reader. They nest. */
void threads_stop_reaping(void);
void threads_resume_reaping(void);

/* Asks the kernel for the thread's name, unless the program has given it one. */
void threads_refresh_name(struct profiler *profiler);

/* Moves every thread's word to the program's. */
void threads_move_words(struct ttrace_word *program_word);

/* In a forked child: forgets the parent's threads, and all that their profilers had. */
void threads_forget_all(void);

/* Then gives the one thread a profiler that goes on from a saved stack. It is not attached until it
 * has something to record: most children only call exec(). */
void threads_inherit(uint32_t stack);

#endif
