/* What changed from BASE to NEW, whether that is more than noise, and under whom. */
#ifndef TTRACE_COMPARISON_H
#define TTRACE_COMPARISON_H

#include "cli/analysis/run_times.h"

enum verdict { VERDICT_UNKNOWN, VERDICT_NOISE, VERDICT_SIGNIFICANT };

struct change {
    const struct row *row; /* for its names; NULL for the whole */
    uint64_t ns[SIDES];    /* the mean of each side's runs */
    double p_value;        /* before the correction for the number of rows; NaN if unknown */
    enum verdict verdict;
    const char *under; /* the caller under which it grew most; NULL if it did not grow */
};

struct comparison {
    enum view_by by;
    size_t run_counts[SIDES];
    struct change whole;
    struct change *changes; /* largest growth first; the caller's to free */
    size_t count;
};

/* Each side needs a run. The result points into the times. */
struct comparison compare(struct run_times *times);

static inline double change_ns(const struct change *change)
{
    uint64_t base = change->ns[SIDE_BASE], new = change->ns[SIDE_NEW];

    return new < base ? -(double)(base - new) : (double)(new - base);
}

/* The row that grew most, or else the whole, if that was by more than `percent` of BASE's traced
 * time and is not known to be noise. Otherwise NULL. */
const struct change *comparison_culprit(const struct comparison *comparison, double percent);

/* The same, among the changes that could be noise. */
const struct change *comparison_suspect(const struct comparison *comparison, double percent);

#endif
