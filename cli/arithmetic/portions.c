#include "cli/arithmetic/portions.h"

#include "cli/base/allocate.h"
#include "common/base/search.h"

#include <stdlib.h>
#include <string.h>

void portions_add(struct portions *portions, struct portion portion)
{
    if (!array_reserve(&portions->items, &portions->room, portions->count + 1, sizeof portion))
        out_of_memory();
    portions->items[portions->count++] = portion;
}

void portions_group(struct portions *portions, size_t owner_count)
{
    struct portions grouped = {.count = portions->count,
                               .starts = allocate(owner_count + 1, sizeof(size_t))};

    if (!array_reserve(&grouped.items, &grouped.room, grouped.count, sizeof *grouped.items))
        out_of_memory();
    for (size_t index = 0; index < grouped.count; index++)
        grouped.starts[portions->items[index].owner]++;
    for (size_t owner = 0; owner < owner_count; owner++)
        grouped.starts[owner + 1] += grouped.starts[owner];
    for (size_t index = grouped.count; index--;)
        grouped.items[--grouped.starts[portions->items[index].owner]] = portions->items[index];
    portions_free(portions);
    *portions = grouped;
}

void portions_free(struct portions *portions)
{
    array_free(portions->items, portions->room, sizeof *portions->items);
    free(portions->starts);
    *portions = (struct portions){0};
}

size_t edges_after(const struct edges *edges, uint64_t ns)
{
    return search_count_up_to(edges->times, edges->count, sizeof *edges->times, 0, ns);
}

void spread_free(struct spread *spread)
{
    free(spread->edges.times);
    free(spread->weights);
    *spread = (struct spread){0};
}

/* For a time from the first edge to the last. */
static uint64_t weight_before(const struct spread *spread, uint64_t ns)
{
    const uint64_t *times = spread->edges.times, *weights = spread->weights;
    size_t at = edges_after(&spread->edges, ns) - 1;

    if (times[at] == ns)
        return weights[at];
    return weights[at] +
           scaled(weights[at + 1] - weights[at], ns - times[at], times[at + 1] - times[at]);
}

uint64_t amount_before(uint64_t amount, const struct portion *portion, const struct spread *spread,
                       uint64_t ns)
{
    struct period period = portion->period;

    if (ns <= period.start_ns || ns >= period.end_ns)
        return ns <= period.start_ns ? 0 : amount;
    if (!portion->samples || !spread->edges.count)
        return scaled(amount, ns - period.start_ns, period_length(period));

    uint64_t start = weight_before(spread, period.start_ns);
    return scaled(amount, weight_before(spread, ns) - start,
                  weight_before(spread, period.end_ns) - start);
}

uint64_t portions_before(const struct portions *portions, size_t owner, const struct spread *spread,
                         const struct edges *edges, portion_measure *measure, const void *context,
                         uint64_t *amounts)
{
    uint64_t total = 0;

    memset(amounts, 0, edges->count * sizeof *amounts);
    for (size_t at = portions->starts[owner]; at < portions->starts[owner + 1]; at++) {
        const struct portion *portion = &portions->items[at];
        uint64_t amount = measure ? measure(portion, context) : portion->ns, given = 0;

        for (size_t edge = edges_after(edges, portion->period.start_ns);
             edge < edges->count && given < amount; edge++) {
            uint64_t before = amount_before(amount, portion, spread, edges->times[edge]);
            amounts[edge] += before - given;
            given = before;
        }
        total += amount;
    }
    for (size_t edge = 1; total && edge < edges->count; edge++)
        amounts[edge] += amounts[edge - 1];
    return total;
}
