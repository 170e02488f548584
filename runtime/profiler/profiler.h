/* One thread's state. threads/ makes it, at the thread's first traced code, and ends it. */
#ifndef TTRACE_PROFILER_H
#define TTRACE_PROFILER_H

#include "common/abi/abi.h"
#include "runtime/base/lock.h"
#include "runtime/base/table.h"
#include "runtime/recording/records.h"

/* Values of a frame's `saved_stack`, beside those of saved_stack.h: no scope is open; and a bit for
 * one whose scope has had a new detail since it was saved. */
#define SAVED_STACK_EMPTY 1U
#define SAVED_STACK_OUTDATED (1U << 31)

/* OpenMP regions that nest deeper than this on one thread lose their workers' waits. */
enum { PROFILER_TEAMS = 4 };

/* A forked child finds every profiler zeroed, and so its hooks take the slow path. When its thread
 * has gone, a profiler serves the next one, with the frames and the room that it has. */
struct profiler {
    /* All that a hook reads. `attached` is `thread` once the rest is ready. */
    char *base;
    struct table *nodes;
    struct ttrace_word *word;
    struct recording_thread *attached;

    struct recording_thread *thread;
    recording_ref root, root_frame, spare_nodes;
    uint32_t frame_count;
    char *room; /* a piece of the recording, so that threads do not share cache lines */
    size_t room_left;
    struct recording_chunk *inbox;
    bool inbox_busy;
    uint8_t changing;

    bool locked; /* whoever works on it holds the lock already */
    bool named;  /* by ttrace_thread_name() */
    uint32_t tid;
    uint32_t owner;     /* what its word has as `owner`: never 0, and new for each thread */
    uint32_t inherited; /* in a forked child, the saved stack that was open at the fork */
    char *thread_pointer;

    struct table *origins;            /* origin.c's, and cleared with `nodes` */
    struct table *histograms;         /* latency.c's, */
    struct held_detail *held_details; /* slow_calls.c's */
    struct spent *spent;              /* and spent.c's */
    /* For the OpenMP regions that it starts, by how many of its own are around them. */
    struct recording_team *teams[PROFILER_TEAMS];
    uint32_t team_depth;

    uint32_t live_index;   /* these two belong to threads/, */
    struct profiler *next; /* which lists the ending and the spare ones */
    struct watch *watch;   /* and this to sampling/ */
} __attribute__((aligned(64)));

/* Never NULL: a thread starts on a blank one. */
extern _Thread_local struct profiler *this_profiler;

/* For what a forked child must not inherit. */
extern struct arena profiler_arena;

static inline struct recording_frame *profiler_top(const struct profiler *profiler)
{
    return records_at((recording_ref)__atomic_load_n(&profiler->thread->state, __ATOMIC_RELAXED));
}

static inline void profiler_count_loss(struct profiler *profiler, enum profile_loss loss)
{
    __atomic_add_fetch(&profiler->thread->lost[loss], 1, __ATOMIC_RELAXED);
}

/* Adds to a counter that this thread's signal handlers may also add to. */
static inline void profiler_add(uint64_t *counter, uint64_t amount)
{
#if defined(__x86_64__)
    __asm__ volatile("addq %1, %0" : "+m"(*counter) : "er"(amount) : "cc");
#else
    __atomic_add_fetch(counter, amount, __ATOMIC_RELAXED);
#endif
}

/* lock_enter() and lock_leave(), for code that also runs on behalf of a `locked` profiler. */
bool profiler_lock(struct profiler *profiler, struct hold *hold);
void profiler_unlock(struct profiler *profiler, const struct hold *hold);

/* The rest need the lock. */

/* Zeroed room in the recording, on cache lines that no other thread's records share; or NULL. It
 * starts a line if its size is a multiple of one. */
void *profiler_take(struct profiler *profiler, size_t size);

/* These stand around a change that reuses records which a reader may be looking at. They nest. */
void profiler_begin_change(struct profiler *profiler);
void profiler_end_change(struct profiler *profiler);

/* In a forked child. */
void profiler_forget_all(void);

#endif
