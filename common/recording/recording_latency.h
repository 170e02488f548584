/* The part of a recording that says how long calls took. Its records follow recording.h's rules.
 *
 * Each timed site and span has one latency record, with the extremes and the slowest calls of the
 * whole process. Each thread counts its calls in a histogram of its own, so that none shares a
 * cache line with another. When a thread has gone, the next one goes on counting there. */
#ifndef TTRACE_RECORDING_LATENCY_H
#define TTRACE_RECORDING_LATENCY_H

#include "common/recording/recording.h"

enum {
    RECORDING_GROUP_BUCKETS = 16,
    RECORDING_GROUPS = 26,
    RECORDING_BUCKETS = RECORDING_GROUPS * RECORDING_GROUP_BUCKETS,
    RECORDING_QUICK_BUCKETS = 96,
    RECORDING_SLOW_CALLS = 10,
    RECORDING_SLOW_PARTS = 10,
};

struct recording_latency {
    uint64_t min, max;
    uint64_t slow_above; /* a longer call is one of the slowest */
    recording_ref site, previous, histograms;
    recording_ref slow_calls[RECORDING_SLOW_CALLS]; /* in no order */
};

struct recording_histogram {
    recording_ref latency, previous;
    recording_ref groups[RECORDING_GROUPS]; /* each leads to RECORDING_GROUP_BUCKETS counts */
    /* Once it is busy: RECORDING_QUICK_BUCKETS more counts, which a hook reaches in one step. */
    recording_ref quick;
    uint32_t early_calls; /* before that */
};

struct recording_slow_call {
    uint64_t ticks; /* 0 while the record is being rewritten for another call */
    uint64_t start;
    uint32_t tid;
    recording_ref detail;
    /* A detail that is not among the recording's texts: bare bytes, which the record reuses. */
    recording_ref own_detail;
    uint32_t own_detail_length;
    char thread_name[RECORDING_NAME_SIZE];
    /* Its largest categories, until one has no ticks. It has none at all if they are not known. */
    uint64_t part_ticks[RECORDING_SLOW_PARTS];
    recording_ref part_categories[RECORDING_SLOW_PARTS];
};

/* Each power of two has eight buckets, so a bucket's middle is within 6.25% of all that it counts.
 * The result is RECORDING_BUCKETS or more for a call of months. */
static inline uint32_t recording_bucket(uint64_t ticks)
{
    uint32_t shift = recording_class(ticks | 8) - 3;
    return 8 * shift + (uint32_t)(ticks >> shift);
}

/* The fewest ticks that a bucket counts. */
static inline uint64_t recording_bucket_start(uint32_t bucket)
{
    return bucket < 8 ? bucket : (uint64_t)(8 + bucket % 8) << (bucket / 8 - 1);
}

#endif
