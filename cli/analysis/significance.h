/* Tells a change from the noise between runs. */
#ifndef TTRACE_SIGNIFICANCE_H
#define TTRACE_SIGNIFICANCE_H

#include <stdbool.h>
#include <stddef.h>

/* How often noise alone may make any row of a comparison significant. */
#define SIGNIFICANCE_LEVEL 0.05

struct estimate {
    double mean, variance; /* the second is that of the mean */
};

/* Of at least two values. */
struct estimate estimate_mean(const double *values, size_t count);

/* Welch's t-test, two-sided: the chance of means this far apart if both sets of values, at least
 * two each, came from distributions with one mean. */
double welch_p_value(const double *left, size_t left_count, const double *right,
                     size_t right_count);

struct hypothesis {
    double p_value;
    double weight; /* positive: its claim on SIGNIFICANCE_LEVEL, relative to the others' */
    bool significant;
    double level; /* if it is significant, the p-value that it had to reach */
};

/* Holm's weighted step-down procedure: sets `significant` in each. */
void holm_correct(struct hypothesis *hypotheses, size_t count);

#endif
