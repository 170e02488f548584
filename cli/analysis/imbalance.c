#include "cli/analysis/imbalance.h"

#include <math.h>
#include <string.h>

static uint64_t openmp_ns(const struct row *row, enum time_kind time)
{
    for (size_t i = 0; i < row->categories.count; i++) {
        if (strcmp(row->categories.parts[i].name, PROFILE_OPENMP) == 0)
            return figures_time(&row->categories.parts[i].figures, time);
    }
    return 0;
}

static uint64_t members(const struct row *row)
{
    return larger_of(row->thread_count, 1);
}

static uint64_t work_ns(const struct imbalance *imbalance, const struct row *row)
{
    return figures_time(&row->figures, imbalance->time) -
           (imbalance->without_openmp ? openmp_ns(row, imbalance->time) : 0);
}

static bool is_compared(const struct imbalance *imbalance, const struct row *row)
{
    return imbalance->of_threads ? row->thread_count > 0 : !imbalance->of_ranks || row->rank >= 0;
}

static void add_row(struct imbalance *imbalance, const struct row *row)
{
    uint64_t ns = work_ns(imbalance, row) / members(row);

    if (!imbalance->longest || ns > imbalance->longest_ns) {
        imbalance->longest = row;
        imbalance->longest_ns = ns;
    }
    if (!imbalance->shortest || ns <= imbalance->shortest_ns) {
        imbalance->shortest = row;
        imbalance->shortest_ns = ns;
    }
    imbalance->count += members(row);
}

struct imbalance imbalance_of(const struct row_list *list, enum view_by by)
{
    const struct row *end = list->rows + list->count;
    struct imbalance imbalance = {.time = list->time, .of_threads = by == VIEW_THREAD};
    uint64_t sum_ns = 0;

    if (by != VIEW_THREAD && by != VIEW_PROCESS)
        return (struct imbalance){0};
    for (const struct row *row = list->rows; row < end; row++) {
        imbalance.of_ranks |= by == VIEW_PROCESS && row->rank >= 0;
        imbalance.without_openmp |= by == VIEW_THREAD && openmp_ns(row, list->time);
    }
    for (const struct row *row = list->rows; row < end; row++) {
        if (is_compared(&imbalance, row)) {
            add_row(&imbalance, row);
            sum_ns += work_ns(&imbalance, row);
        }
    }
    /* Within one row, nothing tells its threads apart. */
    if (imbalance.longest == imbalance.shortest || !sum_ns)
        return (struct imbalance){0};
    imbalance.mean_ns = (double)sum_ns / (double)imbalance.count;
    return imbalance;
}

double imbalance_ratio(const struct imbalance *imbalance, const struct row *row)
{
    if (!imbalance->count || !is_compared(imbalance, row))
        return NAN;
    return (double)work_ns(imbalance, row) / (double)members(row) / imbalance->mean_ns;
}
