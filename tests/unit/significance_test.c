#include "cli/analysis/significance.h"

#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdint.h>

#include <cmocka.h>

/* Two equal sets of `count` values, set apart so that Welch's statistic is `t`, with twice
 * `count - 1` degrees of freedom. */
static double p_value_at(double t, size_t count)
{
    double left[128], right[128], n = (double)count;
    double variance = n * (n + 1) / 12; /* of 0, 1, 2... */

    for (size_t i = 0; i < count; i++) {
        left[i] = (double)i;
        right[i] = (double)i + t * sqrt(2 * variance / n);
    }
    return welch_p_value(left, count, right, count);
}

static void agrees_with_the_tables_of_students_t(void **state)
{
    (void)state;
    assert_float_equal(p_value_at(0, 5), 1, 1e-6);
    assert_float_equal(p_value_at(0.706, 5), 0.5, 1e-3);
    assert_float_equal(p_value_at(2.306, 5), 0.05, 1e-4);
    assert_float_equal(p_value_at(-5.041, 5), 0.001, 1e-5);
    assert_float_equal(p_value_at(9.925, 2), 0.01, 1e-5);
    assert_float_equal(p_value_at(1.980, 61), 0.05, 1e-4);
}

static void takes_the_freedom_of_the_noisy_side(void **state)
{
    /* The mean of the second is 1 off, with a standard error of 1: Cauchy's quartile. */
    const double steady[] = {0, 0, 0, 0, 0}, noisy[] = {0, 2};

    (void)state;
    assert_float_equal(welch_p_value(steady, 5, noisy, 2), 0.5, 1e-6);
}

static void without_noise_any_change_is_certain(void **state)
{
    const double ones[] = {1, 1}, twos[] = {2, 2};

    (void)state;
    assert_float_equal(welch_p_value(ones, 2, ones, 2), 1, 1e-9);
    assert_float_equal(welch_p_value(ones, 2, twos, 2), 0, 1e-9);
}

static void holm_steps_down_and_stops(void **state)
{
    struct hypothesis family[] = {
        {0.04, 1, false, 0}, {0.016, 1, false, 0}, {0.03, 1, false, 0}, {0.012, 1, false, 0}};

    (void)state;
    holm_correct(family, 4);
    assert_true(family[3].significant && family[1].significant);
    assert_false(family[2].significant || family[0].significant);
}

static void holm_follows_the_weights(void **state)
{
    struct hypothesis family[] = {{0.035, 8, false, 0}, {0.03, 1, false, 0}, {0.9, 1, false, 0}};

    (void)state;
    holm_correct(family, 3);
    assert_true(family[0].significant);
    assert_false(family[1].significant || family[2].significant);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(agrees_with_the_tables_of_students_t),
        cmocka_unit_test(takes_the_freedom_of_the_noisy_side),
        cmocka_unit_test(without_noise_any_change_is_certain),
        cmocka_unit_test(holm_steps_down_and_stops),
        cmocka_unit_test(holm_follows_the_weights),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
