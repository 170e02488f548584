/* One thread's state. It is made at the thread's first scope and needs no call from the program. */
#ifndef TTRACE_PROFILER_H
#define TTRACE_PROFILER_H

#include "common/abi/abi.h"
#include "lock.h"
#include "store.h"
#include "table.h"

/* A forked child finds every profiler zeroed, and so its hooks take the slow path. */
struct profiler {
    /* All that a hook reads. `gate` is `thread` once the rest is ready. */
    char *base;
    struct table *nodes;
    struct ttrace_word *word;
    struct recording_thread *gate;

    struct recording_thread *thread;
    recording_ref root, root_frame;
    uint32_t frame_count;
    char *room; /* a piece of the recording, so that threads do not share cache lines */
    size_t room_left;
    struct recording_chunk *inbox;
    bool inbox_busy;

    bool locked; /* whoever works on it holds the lock already */
    bool named;  /* by ttrace_thread_name() */
    uint32_t tid, serial;
    uint32_t inherited; /* in a forked child, the path that was open at the fork */
    uint32_t live_index;
    char *thread_pointer;
    struct profiler *next; /* among the ended or the spare ones */
} __attribute__((aligned(64)));

/* Never NULL: a thread starts on a blank one. */
extern _Thread_local struct profiler *this_profiler;

/* For what a forked child must not inherit. */
extern struct arena profiler_arena;

struct profiler *profiler_adopt(void);

/* This thread's profiler, made if need be. NULL if it cannot record. */
static inline struct profiler *profiler_get(void)
{
    struct profiler *profiler = this_profiler;
    return __atomic_load_n(&profiler->gate, __ATOMIC_ACQUIRE) ? profiler : profiler_adopt();
}

/* This thread's word, whether or not it has a profiler. */
struct ttrace_word *profiler_word(void);

static inline struct recording_frame *profiler_top(const struct profiler *profiler)
{
    return store_at((recording_ref)__atomic_load_n(&profiler->thread->state, __ATOMIC_RELAXED));
}

static inline void profiler_count_loss(struct profiler *profiler, enum profile_loss loss)
{
    __atomic_add_fetch(&profiler->thread->lost[loss], 1, __ATOMIC_RELAXED);
}

/* lock_enter() and lock_leave(), for code that also runs on behalf of a `locked` profiler. */
bool profiler_lock(struct profiler *profiler, struct hold *hold);
void profiler_unlock(struct profiler *profiler, const struct hold *hold);

/* The rest need the lock. */

void profiler_set_up(void);

/* Zeroed cache lines of the recording, or NULL. */
void *profiler_take(struct profiler *profiler, size_t size);

/* Gives a profiler that has none a thread record with a root node and an empty table. */
bool profiler_make_record(struct profiler *profiler);

/* Gives a thread's profiler its place in the recording, which is made if need be. */
bool profiler_attach(struct profiler *profiler);

/* The profilers of the threads that are not known to have gone. */
struct profiler *const *profiler_live(size_t *count);

/* Retires the profiler if its thread has gone, which reorders the live ones. */
bool profiler_reap(struct profiler *profiler);

/* Asks the kernel for the thread's name, unless the program has given it one. */
void profiler_refresh_name(struct profiler *profiler);

/* Where every thread's word is, from its thread pointer; and moves them all to the program's. */
int64_t profiler_word_offset(void);
void profiler_move_words(struct ttrace_word *program_word);

/* In a forked child: forgets the parent's threads. */
void profiler_forget_all(void);

/* Then gives the one thread a profiler that goes on from `path`, but is not attached until it has
 * something to record: most children only call exec(). */
void profiler_inherit(uint32_t path);

#endif
