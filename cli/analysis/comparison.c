#include "cli/analysis/comparison.h"

#include "cli/analysis/run_speed.h"
#include "cli/analysis/significance.h"
#include "cli/base/allocate.h"
#include "cli/base/names.h"
#include "common/base/array.h"

#include <math.h>
#include <stdlib.h>

/* A comparison in the making. */
struct measurement {
    struct comparison *comparison;
    const struct run_times *times;
    size_t runs;    /* of both sides */
    double *ns;     /* a line for each change: its time in each run, BASE's first */
    uint32_t *rows; /* each change's index in `times` */
};

static double *line_of(const struct measurement *measurement, size_t change)
{
    return &measurement->ns[change * measurement->runs];
}

static struct change measure(const double *ns, const uint64_t sums[SIDES],
                             const size_t run_counts[SIDES])
{
    const double *of_side[SIDES] = {ns, ns + run_counts[SIDE_BASE]};
    struct change change = {.p_value = NAN, .is_one_sided = !sums[SIDE_BASE] != !sums[SIDE_NEW]};

    for (enum side side = 0; side < SIDES; side++) {
        change.ns[side] = run_counts[side] ? sums[side] / run_counts[side] : 0;
        for (size_t run = 0; sums[side] && run < run_counts[side]; run++)
            change.is_one_sided &= of_side[side][run] > 0;
    }
    if (run_counts[SIDE_BASE] > 1 && run_counts[SIDE_NEW] > 1)
        change.p_value = welch_p_value(of_side[SIDE_BASE], run_counts[SIDE_BASE], of_side[SIDE_NEW],
                                       run_counts[SIDE_NEW]);
    change.growth_ns = change_ns(&change);
    return change;
}

static void measure_all(const struct measurement *measurement)
{
    struct comparison *comparison = measurement->comparison;
    const struct run_times *times = measurement->times;
    double *whole_ns = allocate(measurement->runs, sizeof *whole_ns);
    uint64_t whole_sums[SIDES] = {0};

    for (uint32_t row = 0; row < run_times_row_count(times); row++) {
        double *ns = line_of(measurement, comparison->count);
        uint64_t sums[SIDES];
        size_t at = 0;

        for (enum side side = 0; side < SIDES; side++) {
            whole_sums[side] += sums[side] = run_times_side_ns(times, side, row, comparison->time);
            for (size_t run = 0; run < times->run_counts[side]; run++, at++)
                whole_ns[at] += ns[at] =
                    (double)run_times_self_ns(times, side, run, row, comparison->time);
        }
        if (!sums[SIDE_BASE] && !sums[SIDE_NEW])
            continue;
        measurement->rows[comparison->count] = row;
        comparison->changes[comparison->count] = measure(ns, sums, times->run_counts);
        comparison->changes[comparison->count++].row = rows_at(&times->view.rows, row);
    }
    comparison->whole = measure(whole_ns, whole_sums, times->run_counts);
    free(whole_ns);
}

static double pooled_ns(const struct change *change)
{
    return (double)change->ns[SIDE_BASE] + (double)change->ns[SIDE_NEW];
}

/* Code that runs every time on one side and never on the other is a change, however much its time
 * varies. But a handful of samples can fall on one side by chance. */
static bool surely_came_or_went(const struct change *change, enum time_kind time)
{
    if (!change->row || !change->is_one_sided)
        return false;

    uint64_t margin_ns = figures_margin(&change->row->figures, time);
    return margin_ns == PROFILE_UNKNOWN ||
           margin_ns <= figures_time(&change->row->figures, time) / 2;
}

static void give_verdict(struct change *change, const struct hypothesis *hypothesis,
                         const struct relative_change *relative, enum time_kind time)
{
    bool is_real = hypothesis->significant || surely_came_or_went(change, time);

    change->verdict = is_real ? VERDICT_SIGNIFICANT : VERDICT_NOISE;
    change->is_adjusted = hypothesis->significant && !isnan(relative->p_value) &&
                          2 * change->p_value > hypothesis->level;
    if (change->is_adjusted)
        change->growth_ns = (relative->ratio - 1) * (double)change->ns[SIDE_BASE];
}

/* The rows and the whole are one family of tests. Each weighs its share of the time, plus an equal
 * part, so that a thousand tiny rows cannot hide the growth of a large one. A share that is taken
 * over both sides does not tell which side is slower, and so does not bias the test. A row that has
 * two tests gives each of them half of its chance. */
static void judge(const struct measurement *measurement)
{
    struct comparison *comparison = measurement->comparison;
    size_t count = comparison->count;
    struct hypothesis *family = allocate(count + 1, sizeof *family);
    struct relative_change *relative =
        relative_changes(measurement->ns, count, comparison->run_counts[SIDE_BASE],
                         comparison->run_counts[SIDE_NEW]);
    double whole = fmax(pooled_ns(&comparison->whole), 1);

    for (size_t i = 0; i <= count; i++) {
        const struct change *change = i < count ? &comparison->changes[i] : &comparison->whole;

        family[i].p_value = i < count && !isnan(relative[i].p_value)
                                ? 2 * fmin(change->p_value, relative[i].p_value)
                                : change->p_value;
        family[i].weight = pooled_ns(change) / whole + 1 / (double)(count + 1);
    }
    holm_correct(family, count + 1);
    for (size_t i = 0; i < count; i++)
        give_verdict(&comparison->changes[i], &family[i], &relative[i], comparison->time);
    comparison->whole.verdict = family[count].significant ? VERDICT_SIGNIFICANT : VERDICT_NOISE;
    free(relative);
    free(family);
}

/* What one kind of caller, categories or timed functions, says of a row. */
struct top_caller {
    const char *caller;
    double growth_ns;
    size_t caller_count;
};

struct top_callers {
    struct top_caller category, function;
    double speed; /* what NEW's times are multiplied by, to take out the speed of the runs */
};

static void find_top_callers(struct top_callers *tops, const struct run_times *times,
                             enum time_kind time)
{
    for (size_t i = 0; i < key_set_count(&times->caller_keys); i++) {
        const struct caller_time *under = &times->callers[i];
        struct top_callers *of_row = &tops[under->row];
        struct top_caller *top =
            under->caller_kind == VIEW_CATEGORY ? &of_row->category : &of_row->function;
        double ns[SIDES];

        for (enum side side = 0; side < SIDES; side++)
            ns[side] =
                (double)figures_time(&under->figures[side], time) / (double)times->run_counts[side];

        double growth = ns[SIDE_NEW] * of_row->speed - ns[SIDE_BASE];
        if (!top->caller_count++ || growth > top->growth_ns) {
            top->caller = under->caller;
            top->growth_ns = growth;
        }
    }
}

/* Callers are of the view's own kind, unless only the other kind has one, or tells them apart: all
 * sampled code may well run under one timed main(). */
static const char *choose_caller(const struct top_callers *tops, enum view_by by)
{
    const struct top_caller *own = by == VIEW_CATEGORY ? &tops->category : &tops->function;
    const struct top_caller *other = by == VIEW_CATEGORY ? &tops->function : &tops->category;
    bool is_vague = own->caller == NAME_NONE || (by != VIEW_CATEGORY && other->caller_count > 1);

    return own->caller_count == 1 && is_vague && other->caller != NAME_NONE ? other->caller
                                                                            : own->caller;
}

static void name_callers(const struct measurement *measurement)
{
    const struct comparison *comparison = measurement->comparison;
    struct top_callers *tops = allocate(run_times_row_count(measurement->times), sizeof *tops);

    for (size_t i = 0; i < comparison->count; i++) {
        const struct change *change = &comparison->changes[i];

        tops[measurement->rows[i]].speed =
            change->is_adjusted
                ? ((double)change->ns[SIDE_BASE] + change->growth_ns) / (double)change->ns[SIDE_NEW]
                : 1;
    }
    find_top_callers(tops, measurement->times, comparison->time);
    for (size_t i = 0; i < comparison->count; i++) {
        if (comparison->changes[i].growth_ns > 0)
            comparison->changes[i].under =
                choose_caller(&tops[measurement->rows[i]], comparison->by);
    }
    free(tops);
}

static int largest_growth_first(const void *left, const void *right)
{
    const struct change *a = left, *b = right;
    int order = ARRAY_COMPARE(a->row->period.start_ns, b->row->period.start_ns);

    order = order ? order : ARRAY_COMPARE(change_ns(b), change_ns(a));
    return order ? order : row_compare_names(a->row, b->row);
}

struct comparison compare(const struct run_times *times, enum time_kind time)
{
    size_t row_count = run_times_row_count(times);
    size_t runs = times->run_counts[SIDE_BASE] + times->run_counts[SIDE_NEW];
    struct comparison comparison = {
        .by = times->view.by,
        .time = time,
        .run_counts = {times->run_counts[SIDE_BASE], times->run_counts[SIDE_NEW]},
        .changes = allocate(row_count, sizeof *comparison.changes),
    };
    struct measurement measurement = {&comparison, times, runs,
                                      allocate(row_count, runs * sizeof(double)),
                                      allocate(row_count, sizeof(uint32_t))};

    measure_all(&measurement);
    if (!isnan(comparison.whole.p_value))
        judge(&measurement);
    name_callers(&measurement);
    qsort(comparison.changes, comparison.count, sizeof *comparison.changes, largest_growth_first);
    free(measurement.ns);
    free(measurement.rows);
    return comparison;
}

static bool grew_by(const struct change *change, double least_ns, bool is_noise)
{
    return (change->verdict == VERDICT_NOISE) == is_noise && change->growth_ns > least_ns;
}

static const struct change *find_growth(const struct comparison *comparison, double percent,
                                        bool is_noise)
{
    double least_ns = percent * (double)comparison->whole.ns[SIDE_BASE] / 100;
    const struct change *most = NULL;

    for (size_t i = 0; i < comparison->count; i++) {
        if (grew_by(&comparison->changes[i], most ? most->growth_ns : least_ns, is_noise))
            most = &comparison->changes[i];
    }
    return !most && grew_by(&comparison->whole, least_ns, is_noise) ? &comparison->whole : most;
}

const struct change *comparison_culprit(const struct comparison *comparison, double percent)
{
    return find_growth(comparison, percent, false);
}

const struct change *comparison_suspect(const struct comparison *comparison, double percent)
{
    return find_growth(comparison, percent, true);
}
