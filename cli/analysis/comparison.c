#include "cli/analysis/comparison.h"

#include "cli/analysis/significance.h"
#include "cli/base/allocate.h"
#include "cli/base/names.h"
#include "common/base/array.h"

#include <math.h>
#include <stdlib.h>

/* What one kind of caller, categories or timed functions, says of a row. */
struct top_caller {
    const char *caller;
    double growth_ns;
    size_t caller_count;
};

struct top_callers {
    struct top_caller category, function;
};

static struct top_callers *find_top_callers(const struct run_times *times)
{
    struct top_callers *tops = allocate(run_times_row_count(times), sizeof *tops);

    for (size_t i = 0; i < key_set_count(&times->caller_keys); i++) {
        const struct caller_time *under = &times->callers[i];
        struct top_caller *top = under->caller_kind == VIEW_CATEGORY ? &tops[under->row].category
                                                                     : &tops[under->row].function;
        double growth = under->ns[SIDE_NEW] / (double)times->run_counts[SIDE_NEW] -
                        under->ns[SIDE_BASE] / (double)times->run_counts[SIDE_BASE];

        if (!top->caller_count++ || growth > top->growth_ns) {
            top->caller = under->caller;
            top->growth_ns = growth;
        }
    }
    return tops;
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

/* One figure for each run of each side. */
struct samples {
    double *ns[SIDES];
};

static struct change measure(const struct samples *samples, const uint64_t sums[SIDES],
                             const size_t run_counts[SIDES])
{
    struct change change = {.p_value = NAN};

    for (enum side side = 0; side < SIDES; side++)
        change.ns[side] = run_counts[side] ? sums[side] / run_counts[side] : 0;
    if (run_counts[SIDE_BASE] > 1 && run_counts[SIDE_NEW] > 1)
        change.p_value = welch_p_value(samples->ns[SIDE_BASE], run_counts[SIDE_BASE],
                                       samples->ns[SIDE_NEW], run_counts[SIDE_NEW]);
    return change;
}

static void measure_all(struct comparison *comparison, const struct run_times *times)
{
    struct top_callers *tops = find_top_callers(times);
    struct samples of_row, of_whole;
    uint64_t whole_sums[SIDES] = {0};

    for (enum side side = 0; side < SIDES; side++) {
        of_row.ns[side] = allocate(times->run_counts[side], sizeof(double));
        of_whole.ns[side] = allocate(times->run_counts[side], sizeof(double));
    }
    for (uint32_t row = 0; row < run_times_row_count(times); row++) {
        uint64_t sums[SIDES];

        for (enum side side = 0; side < SIDES; side++) {
            whole_sums[side] += sums[side] = run_times_side_ns(times, side, row);
            for (size_t run = 0; run < times->run_counts[side]; run++) {
                of_row.ns[side][run] = (double)run_times_self_ns(times, side, run, row);
                of_whole.ns[side][run] += of_row.ns[side][run];
            }
        }
        if (!sums[SIDE_BASE] && !sums[SIDE_NEW])
            continue;

        struct change *change = &comparison->changes[comparison->count++];
        *change = measure(&of_row, sums, times->run_counts);
        change->row = rows_at(&times->view.rows, row);
        change->under = change_ns(change) > 0 ? choose_caller(&tops[row], comparison->by) : NULL;
    }
    comparison->whole = measure(&of_whole, whole_sums, times->run_counts);
    for (enum side side = 0; side < SIDES; side++) {
        free(of_row.ns[side]);
        free(of_whole.ns[side]);
    }
    free(tops);
}

static double pooled_ns(const struct change *change)
{
    return (double)change->ns[SIDE_BASE] + (double)change->ns[SIDE_NEW];
}

/* The rows and the whole are one family of tests. Each weighs its share of the time, plus an equal
 * part, so that a thousand tiny rows cannot hide the growth of a large one. A share that is taken
 * over both sides does not tell which side is slower, and so does not bias the test. */
static void judge(struct comparison *comparison)
{
    size_t count = comparison->count;
    struct hypothesis *family = allocate(count + 1, sizeof *family);
    double whole = fmax(pooled_ns(&comparison->whole), 1);

    for (size_t i = 0; i <= count; i++) {
        const struct change *change = i < count ? &comparison->changes[i] : &comparison->whole;

        family[i].p_value = change->p_value;
        family[i].weight = pooled_ns(change) / whole + 1 / (double)(count + 1);
    }
    holm_correct(family, count + 1);
    for (size_t i = 0; i <= count; i++) {
        struct change *change = i < count ? &comparison->changes[i] : &comparison->whole;

        change->verdict = family[i].significant ? VERDICT_SIGNIFICANT : VERDICT_NOISE;
    }
    free(family);
}

static int largest_growth_first(const void *left, const void *right)
{
    const struct change *a = left, *b = right;
    int order = ARRAY_COMPARE(change_ns(b), change_ns(a));

    return order ? order : row_compare_names(a->row, b->row);
}

struct comparison compare(struct run_times *times)
{
    struct comparison comparison = {
        .by = times->view.by,
        .run_counts = {times->run_counts[SIDE_BASE], times->run_counts[SIDE_NEW]},
        .changes = allocate(run_times_row_count(times), sizeof *comparison.changes),
    };

    run_times_join_moved(times);
    measure_all(&comparison, times);
    if (!isnan(comparison.whole.p_value))
        judge(&comparison);
    qsort(comparison.changes, comparison.count, sizeof *comparison.changes, largest_growth_first);
    return comparison;
}

static const struct change *find_growth(const struct comparison *comparison, double percent,
                                        bool is_noise)
{
    for (size_t i = 0; i <= comparison->count; i++) {
        const struct change *change =
            i < comparison->count ? &comparison->changes[i] : &comparison->whole;

        if ((change->verdict == VERDICT_NOISE) == is_noise &&
            100 * change_ns(change) > percent * (double)comparison->whole.ns[SIDE_BASE])
            return change;
    }
    return NULL;
}

const struct change *comparison_culprit(const struct comparison *comparison, double percent)
{
    return find_growth(comparison, percent, false);
}

const struct change *comparison_suspect(const struct comparison *comparison, double percent)
{
    return find_growth(comparison, percent, true);
}
