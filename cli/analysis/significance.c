#include "cli/analysis/significance.h"

#include "cli/base/allocate.h"
#include "common/base/array.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>

/* The regularised incomplete beta function I_x(a, b), by its hypergeometric series. */
static double beta_series(double x, double a, double b)
{
    double sum = 0, term = 1;

    for (int n = 0; term > sum * DBL_EPSILON; n++) {
        sum += term;
        term *= x * (a + b + n) / (a + 1 + n);
    }
    return sum / a * exp(a * log(x) + b * log1p(-x) + lgamma(a + b) - lgamma(a) - lgamma(b));
}

/* The chance that Student's t is further from 0 than the square root of `t_squared`. */
static double student_tails(double t_squared, double freedom)
{
    double x = freedom / (freedom + t_squared), a = freedom / 2, b = 0.5;

    /* Near 1 the series is slow, and its mirror image is not. */
    return x < (a + 1) / (a + b + 2) ? beta_series(x, a, b) : 1 - beta_series(1 - x, b, a);
}

struct estimate estimate_mean(const double *values, size_t count)
{
    double sum = 0, squares = 0, n = (double)count;

    for (size_t i = 0; i < count; i++)
        sum += values[i];
    for (size_t i = 0; i < count; i++)
        squares += (values[i] - sum / n) * (values[i] - sum / n);
    return (struct estimate){sum / n, squares / (n - 1) / n};
}

double welch_p_value(const double *left, size_t left_count, const double *right, size_t right_count)
{
    struct estimate a = estimate_mean(left, left_count), b = estimate_mean(right, right_count);
    double variance = a.variance + b.variance, difference = b.mean - a.mean;

    if (variance == 0)
        return difference == 0;

    double freedom = variance * variance /
                     (a.variance * a.variance / (double)(left_count - 1) +
                      b.variance * b.variance / (double)(right_count - 1));
    return student_tails(difference * difference / variance, freedom);
}

struct step {
    double weighted_p;
    struct hypothesis *hypothesis;
};

static int strongest_first(const void *left, const void *right)
{
    const struct step *a = left, *b = right;

    return ARRAY_COMPARE(a->weighted_p, b->weighted_p);
}

void holm_correct(struct hypothesis *hypotheses, size_t count)
{
    struct step *steps = allocate(count, sizeof *steps);
    double weight_left = 0;

    for (size_t i = 0; i < count; i++) {
        steps[i] = (struct step){hypotheses[i].p_value / hypotheses[i].weight, &hypotheses[i]};
        weight_left += hypotheses[i].weight;
        hypotheses[i].significant = false;
    }
    qsort(steps, count, sizeof *steps, strongest_first);
    for (size_t i = 0; i < count && steps[i].weighted_p * weight_left <= SIGNIFICANCE_LEVEL; i++) {
        steps[i].hypothesis->significant = true;
        steps[i].hypothesis->level = SIGNIFICANCE_LEVEL * steps[i].hypothesis->weight / weight_left;
        weight_left -= steps[i].hypothesis->weight;
    }
    free(steps);
}
