#include "cli/analysis/interval_rows.h"

#include "cli/base/names.h"
#include "common/base/array.h"

#include <math.h>

enum {
    INTERVALS = 20,
    MOST_INTERVALS = 1000, /* with a given step; the last then takes all the rest */
};

struct intervals interval_rows_divide(const struct tree *tree, uint64_t step_ns)
{
    uint64_t start_ns = tree->shown.start_ns, length_ns = larger_of(period_length(tree->shown), 1);

    if (!step_ns) {
        step_ns = intervals_of(tree->shown, INTERVALS).step_ns;
        if (length_ns % step_ns)
            step_ns = (length_ns - 1) / INTERVALS + 1;
    }

    uint64_t count = (length_ns - 1) / step_ns + 1, end_ns = start_ns + count * step_ns;
    if (end_ns > tree->time_map->axis.window.end_ns)
        end_ns = start_ns + length_ns;
    return (struct intervals){start_ns, end_ns, step_ns, smaller_of(count, MOST_INTERVALS)};
}

void interval_rows_find(struct rows *rows, const struct intervals *intervals)
{
    for (size_t i = key_set_count(&rows->keys); i < intervals->count; i++) {
        struct period period = intervals_at(intervals, i);
        struct row label = {.name = period_name(period),
                            .rank = -1,
                            .period = period,
                            .total_ns = {PROFILE_UNKNOWN, PROFILE_UNKNOWN, PROFILE_UNKNOWN}};

        rows_keep(rows, rows_find(rows, &(struct key){.number = i}, &label));
    }
}

const char *period_name(struct period period)
{
    static const char *const units[] = {"ns", "us", "ms", "s"};
    const double finest = pow(10, floor(log10((double)larger_of(period_length(period), 100))) - 2);
    double scale = 1;
    size_t unit = 0;

    for (; (double)period.end_ns >= 1000 * scale && unit + 1 < ARRAY_COUNT(units); unit++)
        scale *= 1000;
    return name_printf("%.15g%s to %.15g%s",
                       round((double)period.start_ns / finest) * finest / scale, units[unit],
                       round((double)period.end_ns / finest) * finest / scale, units[unit]);
}
