/* What changed from BASE to NEW, whether that is more than noise, and under whom. */
#ifndef TTRACE_COMPARISON_H
#define TTRACE_COMPARISON_H

#include "cli/analysis/run_times.h"

enum verdict { VERDICT_UNKNOWN, VERDICT_NOISE, VERDICT_SIGNIFICANT };

struct change {
    const struct row *row; /* for its names; NULL for the whole */
    uint64_t ns[SIDES];    /* the mean of each side's runs */
    /* Of those means, before the correction for the number of rows; NaN if unknown. */
    double p_value;
    enum verdict verdict;
    bool is_one_sided; /* it has time in every run of one side, and in none of the other */
    /* It is significant only with the speed of the runs taken out (run_speed.h), and `growth_ns` is
     * then what remains. Otherwise that is the difference of the means. */
    bool is_adjusted;
    double growth_ns;
    const char *under; /* the caller under which it grew most; NULL if it did not grow */
};

struct comparison {
    enum view_by by;
    enum time_kind time;
    size_t run_counts[SIDES];
    struct change whole;
    struct change *changes; /* largest growth first, or intervals in order; the caller's to free */
    size_t count;
};

/* Each side needs a run, and that time must be known. The result points into `times`. */
struct comparison compare(const struct run_times *times, enum time_kind time);

/* The difference of the means. */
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
