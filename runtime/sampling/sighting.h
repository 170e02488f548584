/* What one look at a thread shows. Looking needs no lock. */
#ifndef TTRACE_SIGHTING_H
#define TTRACE_SIGHTING_H

#include "common/abi/abi.h"
#include "runtime/base/clock.h"

enum activity {
    ACTIVITY_UNKNOWN, /* only the clocks were read */
    ACTIVITY_RUNNING, /* on another processor, or on the sampler's until that woke */
    ACTIVITY_TICKED,  /* seen by itself, in the tick's handler */
    ACTIVITY_READY,   /* it has lost its processor, perhaps to the sampler, or has just woken */
    ACTIVITY_BLOCKED,
};

enum { SIGHTING_NO_CALL = -1 };

struct sighting {
    struct clock_moment moment;
    uint64_t cpu_ns;   /* 0 if the thread has gone */
    uint64_t ready_ns; /* in all its life, up to when it last got a processor; 0 if not read */
    uint64_t sleeps;   /* in all its life; 0 if not read */
    enum activity activity;
    bool is_displaced;       /* it was running on the sampler's processor */
    int call;                /* the system call that it is blocked in */
    struct ttrace_word word; /* all zeros if it was not read; none of it is checked */
};

/* A copy of what it takes to look at a thread, which may go at any moment. */
struct subject {
    uint32_t tid;
    const struct ttrace_word *word;
    bool is_ending;
    bool is_resting;
    bool may_share_word;
    bool may_have_woken;   /* if it is ready, that need not be in the midst of its work */
    bool may_be_displaced; /* if the sampler has taken its processor, that is a fair sample */
    bool shares_processor; /* with the sampler, when it was last seen running */
    uint64_t lateness_ns;  /* the sampler's, in this round */
    struct sighting last;
};

/* The clocks alone. Any thread may call this. */
struct sighting sighting_of_clocks(uint32_t tid);

/* The rest are for the sampler's thread, which calls this first. */
void sighting_set_up(void);

/* A thread that has not run since the last look is where it was, so its word is not read. */
struct sighting sighting_of(const struct subject *subject);

/* Whether it was awake at both, and yet went long without a processor between them. */
bool sighting_follows_gap(const struct sighting *last, const struct sighting *now);

/* How long the sampler itself has been ready with no processor. */
uint64_t sighting_of_own_delay(void);

/* The signals that the program has blocked on a thread. False if that cannot be told just now. */
bool sighting_of_mask(uint32_t tid, uint64_t *mask);

#endif
