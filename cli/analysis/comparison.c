#include "cli/analysis/comparison.h"

#include "cli/analysis/significance.h"
#include "cli/base/allocate.h"
#include "cli/base/names.h"
#include "common/base/array.h"

#include <math.h>
#include <stdlib.h>

/* What one kind of caller, categories or timed functions, says of a row. */
struct blame {
    const char *caller;
    double growth_ns;
    size_t caller_count;
};

struct blames {
    struct blame category, function;
};

static struct blames *assign_blame(const struct ledger *ledger)
{
    struct blames *blames = allocate(ledger_row_count(ledger), sizeof *blames);

    for (size_t i = 0; i < key_set_count(&ledger->payment_keys); i++) {
        const struct payment *payment = &ledger->payments[i];
        struct blame *blame = payment->caller_kind == VIEW_CATEGORY
                                  ? &blames[payment->row].category
                                  : &blames[payment->row].function;
        double growth = payment->ns[SIDE_NEW] / (double)ledger->run_counts[SIDE_NEW] -
                        payment->ns[SIDE_BASE] / (double)ledger->run_counts[SIDE_BASE];

        if (!blame->caller_count++ || growth > blame->growth_ns) {
            blame->caller = payment->caller;
            blame->growth_ns = growth;
        }
    }
    return blames;
}

/* Callers are of the view's own kind, unless only the other kind has one, or tells them apart: all
 * sampled code may well run under one timed main(). */
static const char *choose_caller(const struct blames *blames, enum view_by by)
{
    const struct blame *own = by == VIEW_CATEGORY ? &blames->category : &blames->function;
    const struct blame *other = by == VIEW_CATEGORY ? &blames->function : &blames->category;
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

static void measure_all(struct comparison *comparison, const struct ledger *ledger)
{
    struct blames *blames = assign_blame(ledger);
    struct samples of_row, of_whole;
    uint64_t whole_sums[SIDES] = {0};

    for (enum side side = 0; side < SIDES; side++) {
        of_row.ns[side] = allocate(ledger->run_counts[side], sizeof(double));
        of_whole.ns[side] = allocate(ledger->run_counts[side], sizeof(double));
    }
    for (uint32_t row = 0; row < ledger_row_count(ledger); row++) {
        uint64_t sums[SIDES];

        for (enum side side = 0; side < SIDES; side++) {
            whole_sums[side] += sums[side] = ledger_side_ns(ledger, side, row);
            for (size_t run = 0; run < ledger->run_counts[side]; run++) {
                of_row.ns[side][run] = (double)ledger_self_ns(ledger, side, run, row);
                of_whole.ns[side][run] += of_row.ns[side][run];
            }
        }
        if (!sums[SIDE_BASE] && !sums[SIDE_NEW])
            continue;

        struct change *change = &comparison->changes[comparison->count++];
        *change = measure(&of_row, sums, ledger->run_counts);
        change->row = rows_at(&ledger->view.rows, row);
        change->under = change_ns(change) > 0 ? choose_caller(&blames[row], comparison->by) : NULL;
    }
    comparison->whole = measure(&of_whole, whole_sums, ledger->run_counts);
    for (enum side side = 0; side < SIDES; side++) {
        free(of_row.ns[side]);
        free(of_whole.ns[side]);
    }
    free(blames);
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

struct comparison compare(struct ledger *ledger)
{
    struct comparison comparison = {
        .by = ledger->view.by,
        .run_counts = {ledger->run_counts[SIDE_BASE], ledger->run_counts[SIDE_NEW]},
        .changes = allocate(ledger_row_count(ledger), sizeof *comparison.changes),
    };

    ledger_join_moved(ledger);
    measure_all(&comparison, ledger);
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
