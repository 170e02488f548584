/* Divides a thread's time. Each holder's exact self time is shared out, as its samples say, between
 * itself and the sampled functions, and into CPU time and waits. The CPU parts are then made to add
 * up to the thread's exact CPU time. */
#ifndef TTRACE_SHARES_H
#define TTRACE_SHARES_H

#include "common/recording/borrowing.h"

/* A share's `site`, beside those of sampled functions. */
#define SHARE_OWN 0
#define SHARE_UNSAMPLED UINT32_MAX

enum { SHARE_CPU, SHARE_WAITING, SHARE_PARTS };

struct share {
    struct share_key {
        uint32_t holder;
        recording_ref site, category, caller;
    } key;
    double ns[SHARE_PARTS];
    /* What those came from: the holder's own samples, and loans. */
    double weight[SHARE_PARTS], squares[SHARE_PARTS], borrowed_ns[SHARE_PARTS];
    double sleep_squares;        /* of its waiting, but for that for a processor */
    double variance[TIME_KINDS]; /* in square nanoseconds */
    double named_waits;          /* the sum of its waits, in whatever unit those have */

    /* For whoever makes nodes of these: */
    uint64_t self_ns;
    uint32_t index;
    double waits_so_far;
};

struct share_wait {
    struct share_wait_key {
        uint32_t share;
        recording_ref name; /* may be 0 */
    } key;
    double amount;
};

/* The shares of one thread after another, in the order in which they were made. */
struct shares {
    struct record_set shares, waits;
};

static inline struct share *shares_at(const struct shares *shares, size_t index)
{
    return (struct share *)shares->shares.records + index;
}

void shares_start(struct shares *shares);

/* Sets `share`, plus 1, in the tallies that have samples. */
void shares_divide(struct shares *shares, struct snapshot *snapshot,
                   const struct snapshot_thread *thread, struct borrowing *borrowing,
                   struct recording_access *access);

void shares_free(struct shares *shares);

#endif
