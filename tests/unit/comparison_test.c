/* How often a comparison finds a change, and how often it sees one that is not there. Runs are
 * simulated: five a side, whose speeds are spread over 20% either way, with 2% of noise in each
 * row.
 */
#include "cli/analysis/comparison.h"
#include "common/base/array.h"

#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

#include <cmocka.h>

enum { RUNS = 5, TRIES = 1000 };

static const size_t row_counts[] = {2, 3, 5, 12, 60};

/* The first row has 3% of the time, and the others ever less of the rest. */
struct program {
    size_t row_count;
    size_t changed_row;
    double growth; /* of that row in NEW */
};

struct outcome {
    unsigned found,
        false_alarms; /* tries in which the changed row, or any other, was significant */
};

static double normal(unsigned short seed[3])
{
    double radius = sqrt(-2 * log(1 - erand48(seed)));

    return radius * cos(2 * M_PI * erand48(seed));
}

static void add_run(struct run_times *times, const struct program *program, enum side side,
                    size_t run, unsigned short seed[3])
{
    double speed = 0.8 + 0.4 * erand48(seed), weights = 0;
    struct profile profile = {0};

    for (size_t row = 1; row < program->row_count; row++)
        weights += 1 / (double)row;
    profile_add_process(&profile, &(struct profile_process){0});
    profile_add_thread(&profile, &(struct profile_thread){.count = 1});
    for (size_t row = 0; row < program->row_count; row++) {
        double ns =
            1e9 * (row ? 0.97 / (double)row / weights : 0.03) * speed * (1 + 0.02 * normal(seed));
        char name = (char)('0' + row);
        struct profile_site site = {.name = profile_intern(&profile, &name, 1)};

        if (side == SIDE_NEW && row == program->changed_row)
            ns *= 1 + program->growth;
        profile_add_node(&profile,
                         &(struct profile_node){.figures.self_ns = (uint64_t)ns,
                                                .parent = PROFILE_NO_PARENT,
                                                .site = profile_add_site(&profile, &site)});
    }

    struct tree tree = tree_of(&profile);
    tree.run = run;
    run_times_add(times, side, &tree);
    tree_free(&tree);
    profile_free(&profile);
}

static void try_once(const struct program *program, struct outcome *outcome, unsigned short seed[3])
{
    struct run_times times = {.view = {.by = VIEW_FUNCTION, .across_runs = true}};

    for (enum side side = 0; side < SIDES; side++) {
        for (size_t run = 0; run < RUNS; run++)
            add_run(&times, program, side, run, seed);
    }

    struct comparison comparison = compare(&times, TIME_WALL);
    bool alarm = program->growth == 0 && comparison.whole.verdict == VERDICT_SIGNIFICANT;
    for (const struct change *change = comparison.changes;
         change < comparison.changes + comparison.count; change++) {
        if (change->verdict != VERDICT_SIGNIFICANT)
            continue;
        if (program->growth > 0 && (size_t)(change->row->name[0] - '0') == program->changed_row)
            outcome->found += change->growth_ns > 0;
        else
            alarm = true;
    }
    outcome->false_alarms += alarm;
    free(comparison.changes);
    run_times_free(&times);
}

static struct outcome simulate(struct program program)
{
    unsigned short seed[3] = {1, 2, (unsigned short)program.row_count};
    struct outcome outcome = {0};

    for (int i = 0; i < TRIES; i++)
        try_once(&program, &outcome, seed);
    printf("%zu rows, row %zu grows by %g: found in %u of %d tries, false alarms in %u\n",
           program.row_count, program.changed_row, program.growth, outcome.found, TRIES,
           outcome.false_alarms);
    return outcome;
}

static void noise_alone_is_seldom_significant(void **state)
{
    (void)state;
    for (size_t i = 0; i < ARRAY_COUNT(row_counts); i++)
        assert_in_range(simulate((struct program){row_counts[i], 0, 0}).false_alarms, 0,
                        TRIES / 20);
}

static void a_small_row_that_grows_by_a_quarter_is_found(void **state)
{
    (void)state;
    for (size_t i = 0; i < ARRAY_COUNT(row_counts); i++)
        assert_in_range(simulate((struct program){row_counts[i], 0, 0.25}).found, TRIES * 18 / 20,
                        TRIES);
}

static void the_largest_row_does_not_drag_the_others_along(void **state)
{
    (void)state;
    for (size_t i = 1; i < ARRAY_COUNT(row_counts); i++) {
        struct outcome outcome = simulate((struct program){row_counts[i], 1, 0.7});

        assert_in_range(outcome.found, TRIES * 19 / 20, TRIES);
        assert_in_range(outcome.false_alarms, 0, TRIES / 20);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(noise_alone_is_seldom_significant),
        cmocka_unit_test(a_small_row_that_grows_by_a_quarter_is_found),
        cmocka_unit_test(the_largest_row_does_not_drag_the_others_along),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
