/* What sampling keeps of one thread. All of it needs the lock. */
#ifndef TTRACE_WATCH_STATE_H
#define TTRACE_WATCH_STATE_H

#include "runtime/sampling/batch.h"
#include "runtime/sampling/tick.h"

/* It stays with its profiler, and serves each of that one's threads. */
struct watch {
    struct tick tick;
    struct profiler *profiler; /* NULL unless the thread is being watched */
    struct sighting last;
    uint64_t ready_ahead;    /* time ready that has been counted before the kernel has */
    uint64_t slept;          /* what its present wait has been given since it last ran */
    uint64_t known_sleeps;   /* the kernel's count when last read, and those seen since */
    uint64_t moved_at;       /* when it was last found to have run */
    uint64_t mask_is_due_at; /* for the sampler to look at its signal mask again */
    /* Lately: its CPU time, what the sampler's own samples of that weigh, and its time ready. */
    uint64_t cpu, seen_cpu, ready;
    bool is_hidden;        /* those samples fall short */
    bool is_in_crowd;      /* it has worked while so many rested that it was visited rarely */
    bool shares_processor; /* as in its subject */
    bool may_share_word;   /* with a child, which can move it while the thread sleeps */
    recording_ref place;   /* where it was last seen */
    struct batch batch;

    /* These belong to rota.h. */
    struct watch *next, *previous;
    uint64_t reviewed_cpu_ns;
    bool is_resting;
};

/* Whether it has lately had to wait much for a processor. */
static inline bool watch_has_rivals(const struct watch *watch)
{
    return watch->ready > watch->cpu / 4;
}

#endif
