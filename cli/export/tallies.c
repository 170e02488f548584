#include "cli/export/tallies.h"

#include "cli/base/allocate.h"

#include <math.h>

/* Beyond one for each tally, there are at most twice this many. */
enum { CELL_ALLOWANCE = 30000 };

struct whole {
    struct tally_keys key;
    struct figures figures;
    uint32_t last_cell; /* its index plus one, or 0 */
    unsigned shift;     /* two to the power of this many intervals share a cell */
};

struct cell {
    struct cell_key {
        uint32_t tally, place;
    } key;
    struct figures figures;
    uint32_t first, end;   /* the intervals in which it has time lie between these */
    uint32_t earlier_cell; /* of the same tally, counted as last_cell is */
};

static struct whole *whole_at(const struct tallies *tallies, size_t tally)
{
    return (struct whole *)tallies->wholes.records + tally;
}

static struct cell *cell_numbered(const struct tallies *tallies, uint32_t number)
{
    return number ? (struct cell *)tallies->cells.records + (number - 1) : NULL;
}

uint32_t tallies_find(struct tallies *tallies, struct tally_keys keys)
{
    if (!tallies->wholes.size)
        *tallies = (struct tallies){RECORD_SET(struct whole), RECORD_SET(struct cell)};

    const struct whole *whole = allocated(record_set_get(&tallies->wholes, &keys));
    return (uint32_t)(whole - whole_at(tallies, 0));
}

void tallies_add(struct tallies *tallies, uint32_t tally, const struct figures *figures)
{
    figures_add(&whole_at(tallies, tally)->figures, figures);
}

static void add_cell(struct tallies *tallies, const struct cell *part)
{
    struct whole *whole = whole_at(tallies, part->key.tally);
    struct cell_key key = {part->key.tally, part->first >> whole->shift};
    struct cell *cell = cell_numbered(tallies, whole->last_cell);

    if (!cell || cell->key.place != key.place)
        cell = allocated(record_set_get(&tallies->cells, &key));
    if (!cell->end) {
        cell->first = part->first;
        cell->earlier_cell = whole->last_cell;
        whole->last_cell = (uint32_t)tallies->cells.count;
    }
    cell->first = (uint32_t)smaller_of(cell->first, part->first);
    cell->end = (uint32_t)larger_of(cell->end, part->end);
    figures_add(&cell->figures, &part->figures);
}

/* CPU time counts apart, so that idle threads do not take the cells from the busy ones. */
static double share_of_cells(const struct figures *part, const struct figures *sum)
{
    double wall = (double)part->self_ns / fmax(1, (double)sum->self_ns);
    double cpu = (double)part->cpu_ns / fmax(1, (double)sum->cpu_ns);

    return sum->cpu_ns == PROFILE_UNKNOWN ? wall : (wall + cpu) / 2;
}

static void join_cells(struct tallies *tallies)
{
    struct record_set earlier = tallies->cells;
    struct figures sum = {0};

    for (size_t i = 0; i < tallies->wholes.count; i++)
        figures_add(&sum, &whole_at(tallies, i)->figures);
    for (size_t i = 0; i < tallies->wholes.count; i++) {
        struct whole *whole = whole_at(tallies, i);
        int allowed = (int)(CELL_ALLOWANCE * share_of_cells(&whole->figures, &sum));

        while ((TALLY_INTERVALS - 1) >> whole->shift > allowed)
            whole->shift++;
        whole->last_cell = 0;
    }
    tallies->cells = RECORD_SET(struct cell);
    for (size_t i = 0; i < earlier.count; i++)
        add_cell(tallies, (struct cell *)earlier.records + i);
    record_set_free(&earlier);
}

void tallies_add_in(struct tallies *tallies, uint32_t tally, uint32_t interval,
                    const struct figures *figures)
{
    add_cell(tallies, &(struct cell){{tally, 0}, *figures, interval, interval + 1, 0});
    if (tallies->cells.count > tallies->wholes.count + (size_t)2 * CELL_ALLOWANCE)
        join_cells(tallies);
}

/* In the order of CELL in report.js. */
static struct record figures_record(const struct figures *figures)
{
    struct record record = {0};

    record_count(&record, "self_ns", figures->self_ns);
    record_count(&record, "cpu_ns", figures->cpu_ns);
    record_count(&record, "unsampled_ns", figures->unsampled_ns);
    record_count(&record, "calls", figures->calls);
    for (int time = 0; time < TIME_KINDS; time++)
        record_count(&record, "variance", figures->variance[time]);
    record_count(&record, "estimated", figures->estimated);
    return record;
}

static void write_tally(struct json *json, const struct tallies *tallies, const struct whole *whole,
                        size_t key_count)
{
    struct record keys = {0}, figures = figures_record(&whole->figures);

    for (const uint32_t *key = whole->key.values; key < whole->key.values + key_count; key++)
        record_count(&keys, "key", *key == TALLY_NO_KEY ? PROFILE_UNKNOWN : *key);
    json_open_array(json, NULL);
    json_values(json, &keys);
    json_values(json, &figures);
    for (const struct cell *cell = cell_numbered(tallies, whole->last_cell); cell;
         cell = cell_numbered(tallies, cell->earlier_cell)) {
        figures = figures_record(&cell->figures);
        record_count(&figures, "first", cell->first);
        record_count(&figures, "end", cell->end);
        json_values(json, &figures);
    }
    json_close_array(json);
}

void tallies_write(struct json *json, const char *name, const struct tallies *tallies,
                   size_t key_count)
{
    json_open_array(json, name);
    for (size_t i = 0; i < tallies->wholes.count; i++)
        write_tally(json, tallies, whole_at(tallies, i), key_count);
    json_close_array(json);
}

void tallies_free(struct tallies *tallies)
{
    record_set_free(&tallies->wholes);
    record_set_free(&tallies->cells);
}
