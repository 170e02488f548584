/* All is in logarithms, where a run's speed is a term that its rows share. */
#include "cli/analysis/run_speed.h"

#include "cli/analysis/significance.h"
#include "cli/base/allocate.h"

#include <math.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

#define STEADY_SHARE 0.01  /* a smaller row has few samples, and counts for less */
#define OUTLYING_ERRORS 3  /* a row this many standard errors from the rest has changed */
#define REAL_CHANGE_P 0.01 /* below this, what the rows share is a change, and no noise */

/* A row that has time in every run. */
struct steady_row {
    size_t index;
    double *logs; /* for each run */
    double weight;
    double shift;      /* from BASE's mean to NEW's */
    bool is_reference; /* it shifted as most rows did, so it tells the speed of a run */
};

struct model {
    struct steady_row *rows;
    size_t count, base_runs, runs;
    double *sums, weight; /* of the reference rows; the first are weighted, for each run */
    double *values;       /* room for one for each run */
};

static struct estimate estimate_shift(const struct model *model, const double *values)
{
    struct estimate base = estimate_mean(values, model->base_runs);
    struct estimate new = estimate_mean(values + model->base_runs, model->runs - model->base_runs);

    return (struct estimate){new.mean - base.mean, new.variance + base.variance};
}

static double p_value_of(const struct model *model, const double *values)
{
    return welch_p_value(values, model->base_runs, values + model->base_runs,
                         model->runs - model->base_runs);
}

static void add_if_steady(struct model *model, size_t index, const double *times, double whole)
{
    double share = 0;

    for (size_t run = 0; run < model->runs; run++) {
        if (times[run] <= 0)
            return;
        share += times[run] / whole;
    }

    struct steady_row *row = &model->rows[model->count++];
    *row = (struct steady_row){index, allocate(model->runs, sizeof *row->logs),
                               share / (share + STEADY_SHARE), 0, true};
    for (size_t run = 0; run < model->runs; run++)
        row->logs[run] = log(times[run]);
    row->shift = estimate_shift(model, row->logs).mean;
}

static void sum_reference(struct model *model)
{
    memset(model->sums, 0, model->runs * sizeof *model->sums);
    model->weight = 0;
    for (const struct steady_row *row = model->rows; row < model->rows + model->count; row++) {
        for (size_t run = 0; row->is_reference && run < model->runs; run++)
            model->sums[run] += row->weight * row->logs[run];
        model->weight += row->is_reference ? row->weight : 0;
    }
}

/* Sets `values` to the row, less the other reference rows. False if there are none. */
static bool take_out_speed(const struct model *model, const struct steady_row *row)
{
    double own = row->is_reference ? row->weight : 0;

    if (model->weight <= own)
        return false;
    for (size_t run = 0; run < model->runs; run++)
        model->values[run] =
            row->logs[run] - (model->sums[run] - own * row->logs[run]) / (model->weight - own);
    return true;
}

static int by_shift(const void *left, const void *right)
{
    const struct steady_row *a = left, *b = right;

    return ARRAY_COMPARE(a->shift, b->shift);
}

/* The weighted median of the sorted rows' shifts. Where they disagree, as two rows do if one
 * changed, the shift that is nearer to none wins. */
static double common_shift(const struct model *model)
{
    double best = 0, least_cost = INFINITY, weight_below = 0, sum_below = 0, sum = 0;

    for (const struct steady_row *row = model->rows; row < model->rows + model->count; row++)
        sum += row->weight * row->shift;
    for (const struct steady_row *row = model->rows; row < model->rows + model->count; row++) {
        double distances = row->shift * (2 * weight_below - model->weight) + sum - 2 * sum_below;
        double cost = distances + fabs(row->shift) * model->weight / (double)model->count / 2;

        if (cost < least_cost) {
            least_cost = cost;
            best = row->shift;
        }
        weight_below += row->weight;
        sum_below += row->weight * row->shift;
    }
    return best;
}

/* Starts with all rows as the reference, and drops those that changed. A row's scatter within a
 * side does not depend on what changed between the sides. */
static void choose_reference(struct model *model)
{
    qsort(model->rows, model->count, sizeof *model->rows, by_shift);
    sum_reference(model);

    double common = common_shift(model);
    for (struct steady_row *row = model->rows; row < model->rows + model->count; row++) {
        if (take_out_speed(model, row))
            row->is_reference =
                fabs(row->shift - common) <=
                OUTLYING_ERRORS * sqrt(estimate_shift(model, model->values).variance);
    }
    sum_reference(model);
}

/* If most rows really became faster, one that stayed as it was has not become slower. Only a row
 * that went further the same way has surely changed. */
static void judge_rows(const struct model *model, struct relative_change *changes)
{
    double common = estimate_shift(model, model->sums).mean;
    bool is_real = p_value_of(model, model->sums) < REAL_CHANGE_P;

    for (const struct steady_row *row = model->rows; row < model->rows + model->count; row++) {
        if (!take_out_speed(model, row))
            continue;

        double shift = estimate_shift(model, model->values).mean;
        if (!is_real || shift * common > 0)
            changes[row->index] =
                (struct relative_change){exp(shift), p_value_of(model, model->values)};
    }
}

struct relative_change *relative_changes(const double *times, size_t row_count, size_t base_runs,
                                         size_t new_runs)
{
    size_t runs = base_runs + new_runs;
    struct relative_change *changes = allocate(row_count, sizeof *changes);
    struct model model = {.rows = allocate(row_count, sizeof *model.rows),
                          .base_runs = base_runs,
                          .runs = runs,
                          .sums = allocate(runs, sizeof *model.sums),
                          .values = allocate(runs, sizeof *model.values)};
    double whole = 0;

    for (size_t i = 0; i < row_count * runs; i++)
        whole += times[i];
    for (size_t i = 0; i < row_count; i++) {
        changes[i] = (struct relative_change){1, NAN};
        add_if_steady(&model, i, &times[i * runs], whole);
    }
    choose_reference(&model);
    judge_rows(&model, changes);

    for (size_t i = 0; i < model.count; i++)
        free(model.rows[i].logs);
    free(model.rows);
    free(model.sums);
    free(model.values);
    return changes;
}
