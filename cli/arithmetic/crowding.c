/* The portions' ends cut time into *cells*. By turns, each portion is shared among its cells by
 * their weights, and a cell that then has too much loses weight. That is known as iterative
 * proportional fitting. */
#include "cli/arithmetic/crowding.h"

#include "cli/base/allocate.h"

#include <math.h>
#include <stdlib.h>

enum { ROUNDS = 24 };

/* Samples are estimates, so a cell may be this full. */
#define MOST_FILL 1.02
/* Of a nanosecond in a cell that has too much whatever is done. */
#define LEAST_WEIGHT (1.0 / 1024)

/* From an edge to the next. A fill is an amount of time over the time that it is spread on. */
struct cell {
    double weight;     /* of each nanosecond */
    double exact_fill; /* by portions that are not from samples */
    double change;     /* how much more of the fill starts here than ends here */
};

struct reach {
    size_t first, end; /* a portion's cells */
};

static int time_order(const void *left, const void *right)
{
    return ARRAY_COMPARE(*(const uint64_t *)left, *(const uint64_t *)right);
}

static struct edges ends_of(const struct portion *portions, size_t count)
{
    struct edges edges = {allocate(2 * count, sizeof *edges.times), 0};

    for (size_t at = 0; at < count; at++) {
        edges.times[2 * at] = portions[at].period.start_ns;
        edges.times[2 * at + 1] = portions[at].period.end_ns;
    }
    allocate_sort(edges.times, 2 * count, sizeof *edges.times, time_order);
    for (size_t at = 0; at < 2 * count; at++)
        if (!edges.count || edges.times[at] != edges.times[edges.count - 1])
            edges.times[edges.count++] = edges.times[at];
    return edges;
}

static void sum_weights(struct spread *spread, const struct cell *cells)
{
    for (size_t at = 1; at < spread->edges.count; at++) {
        uint64_t width = spread->edges.times[at] - spread->edges.times[at - 1];
        uint64_t weight = scaled(width, (uint64_t)(cells[at - 1].weight * UINT32_MAX), UINT32_MAX);

        spread->weights[at] = spread->weights[at - 1] + larger_of(weight, 1);
    }
}

static void pour(const struct spread *spread, struct cell *cells, struct reach reach, uint64_t ns)
{
    double fill = (double)ns / (double)(spread->weights[reach.end] - spread->weights[reach.first]);

    cells[reach.first].change += fill;
    cells[reach.end].change -= fill;
}

static void note_exact_fills(struct cell *cells, size_t count)
{
    double fill = 0;

    for (struct cell *cell = cells; cell < cells + count; cell++) {
        cell->exact_fill = fill += cell->change;
        cell->change = 0;
    }
}

/* Returns whether any cell had to give way. */
static bool reweigh(struct cell *cells, size_t count)
{
    double fill = 0; /* of a cell whose weight is 1 */
    bool is_crowded = false;

    for (struct cell *cell = cells; cell < cells + count; cell++) {
        double room = fmax(MOST_FILL - cell->exact_fill, LEAST_WEIGHT);

        fill += cell->change;
        cell->change = 0;
        cell->weight = fill > room ? fmax(room / fill, LEAST_WEIGHT) : 1;
        is_crowded |= fill > room;
    }
    return is_crowded;
}

struct spread crowding_spread(const struct portion *portions, size_t count)
{
    struct spread spread = {ends_of(portions, count), allocate(2 * count, sizeof *spread.weights)};
    struct cell *cells = allocate(spread.edges.count, sizeof *cells);
    struct reach *reaches = allocate(count, sizeof *reaches);
    bool is_crowded = true;

    for (size_t at = 0; at < spread.edges.count; at++)
        cells[at].weight = 1;
    sum_weights(&spread, cells);
    for (size_t at = 0; at < count; at++) {
        reaches[at] = (struct reach){edges_after(&spread.edges, portions[at].period.start_ns) - 1,
                                     edges_after(&spread.edges, portions[at].period.end_ns) - 1};
        if (!portions[at].samples)
            pour(&spread, cells, reaches[at], portions[at].ns);
    }
    note_exact_fills(cells, spread.edges.count);
    for (int round = 0; round < ROUNDS && is_crowded; round++) {
        for (size_t at = 0; at < count; at++)
            if (portions[at].samples)
                pour(&spread, cells, reaches[at], portions[at].ns);
        is_crowded = reweigh(cells, spread.edges.count);
        sum_weights(&spread, cells);
    }
    free(reaches);
    free(cells);
    return spread;
}
