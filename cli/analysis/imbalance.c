#include "cli/analysis/imbalance.h"

bool imbalance_covers(const struct imbalance *imbalance, const struct row *row)
{
    return !imbalance->of_ranks || row->rank >= 0;
}

struct imbalance imbalance_of(const struct row_list *processes)
{
    const struct row *end = processes->rows + processes->count;
    struct imbalance imbalance = {0};
    uint64_t sum = 0;

    for (const struct row *row = processes->rows; row < end; row++)
        imbalance.of_ranks |= row->rank >= 0;
    for (const struct row *row = processes->rows; row < end; row++) {
        if (!imbalance_covers(&imbalance, row))
            continue;
        if (!imbalance.count++)
            imbalance.longest = row;
        imbalance.shortest = row;
        sum += row->self_ns;
    }
    if (imbalance.count < 2 || !sum)
        return (struct imbalance){0};
    imbalance.mean_ns = (double)sum / (double)imbalance.count;
    return imbalance;
}
