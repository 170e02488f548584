/* Turns a thread's samples into time.
 *
 * A sampler that shares a processor does not look when it means to: it may run only while the
 * thread sleeps. So the number of samples of each kind says little. But the kernel knows exactly
 * how long the thread ran, and how long it was ready. Samples are therefore gathered in batches,
 * and each of the batch's three times is divided among the samples that caught the thread at that.
 * Until then a sample stands for the time since the one before, for whoever reads the recording
 * meanwhile.
 *
 * All of it needs the lock. Times are in ticks. */
#ifndef TTRACE_BATCH_H
#define TTRACE_BATCH_H

#include "runtime/profiler/profiler.h"
#include "runtime/sampling/sighting.h"

enum { BATCH_SIZE = 32 };

struct sample {
    uint64_t time;
    uint64_t weight; /* beside others of its kind */
    uint64_t ticks;  /* that `node` has for it so far */
    recording_ref place, node;
    enum activity activity;
    bool follows_sleep; /* since the sighting before */
};

/* Time that samples have yet to divide. */
struct period {
    uint64_t wall, cpu, ready;
};

/* All zeros is an empty batch. */
struct batch {
    struct period period;
    uint64_t new_cpu;  /* not left over from the batch before */
    uint64_t busy_cpu; /* of that, in intervals with no sleep in them or at their end */
    uint64_t opened_at;
    uint64_t cpu_since; /* where much CPU time is left over: since when; or else 0 */
    bool saw_blocked, saw_blocked_before, is_first;
    uint32_t count;
    struct sample samples[BATCH_SIZE];
};

/* Adds an interval, and the sample at its end if there is one. */
void batch_add(struct batch *batch, struct period period, const struct sample *sample);

bool batch_is_due(const struct batch *batch, uint64_t now);

bool batch_has_slept_lately(const struct batch *batch);

struct batch_terms {
    uint64_t interval;    /* between samples, as planned */
    uint64_t heaviest;    /* the most that one sample should stand for */
    uint64_t tick_length; /* 0 unless the thread's tick is armed */
    bool only_ticks;
    bool is_hidden;     /* from the sampler */
    bool is_in_crowd;   /* it has worked while it was visited rarely */
    bool is_contested;  /* it works in bursts, and often has to wait for a processor */
    bool has_no_remedy; /* CPU time that goes unseen will stay so */
    bool is_last;       /* nothing can be left for a later batch */
};

struct batch_outcome {
    uint64_t cpu;
    uint64_t seen_cpu;   /* what the sampler's own samples of it weigh */
    uint64_t unseen_cpu; /* that was given up on */
    bool is_ticked;      /* mostly ticks divide its CPU time */
};

struct batch_outcome batch_close(struct batch *batch, struct profiler *profiler,
                                 const struct batch_terms *terms);

#endif
