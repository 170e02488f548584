#include "cli/input/base/profile_check.h"

#include "cli/base/allocate.h"
#include "common/profile/schema.h"

#include <stdlib.h>

static bool damaged(struct input_error *error, enum profile_table table, size_t row,
                    const char *fault)
{
    return input_fail(error, INPUT_UNUSABLE, "damaged: %s[%zu] %s", profile_schema[table].name, row,
                      fault);
}

/* How many things the column may refer to. False if it is no index. */
static bool index_limit(const struct profile *profile, const struct schema_column *column,
                        size_t *limit)
{
    if (column->type == COLUMN_STRING)
        *limit = profile_string_count(profile);
    else
        profile_rows(profile, column->table, limit);
    return column->type == COLUMN_STRING || column->type == COLUMN_ROW;
}

static bool is_null(const struct schema_column *column, uint64_t value)
{
    return column->nullable && value == COLUMN_NULL;
}

static bool check_indices(const struct profile *profile, enum profile_table id,
                          struct input_error *error)
{
    const struct schema_table *table = &profile_schema[id];
    size_t count, limit;
    const char *rows = profile_rows(profile, id, &count);

    for (size_t at = 0; at < table->column_count; at++) {
        const struct schema_column *column = &table->columns[at];
        if (!index_limit(profile, column, &limit))
            continue;
        for (size_t row = 0; row < count; row++) {
            uint64_t value = column_get(column, rows + row * table->row_size);
            if (value >= limit && !is_null(column, value))
                return damaged(error, id, row, "refers to something that is not there");
        }
    }
    return true;
}

static bool fits_parent(const struct profile *profile, size_t index)
{
    const struct profile_node *node = &profile->nodes[index];
    if (node->parent == PROFILE_NO_PARENT)
        return node->kind != PROFILE_DETAIL;
    if (node->parent >= index)
        return false;

    const struct profile_node *parent = &profile->nodes[node->parent];
    if (parent->thread != node->thread)
        return false;
    return node->kind == PROFILE_SAMPLED ? parent->kind != PROFILE_SAMPLED
                                         : parent->kind == PROFILE_SCOPE;
}

static bool is_counted(const struct profile *profile, const struct profile_node *node)
{
    uint32_t process = profile->threads[node->thread].process;
    return node->kind != PROFILE_SAMPLED && profile->processes[process].source != PROFILE_FROM_PERF;
}

/* Adds to `used_ns`, unless that would take it over `whole_ns`. */
static bool take_part(uint64_t *used_ns, uint64_t part_ns, uint64_t whole_ns)
{
    if (part_ns > whole_ns - *used_ns)
        return false;
    *used_ns += part_ns;
    return true;
}

static bool is_part(uint64_t part_ns, uint64_t whole_ns)
{
    return part_ns == PROFILE_UNKNOWN || part_ns <= whole_ns;
}

/* What is wrong with a row whose indices are in range, or NULL. `used_ns` starts as zeros, and has
 * a place for each thread and for each node. */
typedef const char *row_fault(const struct profile *profile, size_t index, uint64_t *used_ns);

static const char *process_fault(const struct profile *profile, size_t index, uint64_t *used_ns)
{
    (void)used_ns;
    return profile->processes[index].start_unix_ns > INT64_MAX ? "has an impossible start" : NULL;
}

static const char *node_fault(const struct profile *profile, size_t index, uint64_t *used_ns)
{
    const struct profile_node *node = &profile->nodes[index];
    const struct figures *figures = &node->figures;

    if (!fits_parent(profile, index))
        return "has an impossible parent";
    if (is_counted(profile, node) == (figures->calls == PROFILE_UNKNOWN))
        return "has an impossible count of calls";
    if (!is_part(figures->cpu_ns, figures->self_ns) || figures->unsampled_ns > figures->self_ns)
        return "has a part that is longer than its self time";
    if (!take_part(&used_ns[node->thread], figures->self_ns,
                   profile->threads[node->thread].lifetime_ns))
        return "has more time than its thread";
    return NULL;
}

static const char *wait_fault(const struct profile *profile, size_t index, uint64_t *used_ns)
{
    const struct profile_wait *wait = &profile->waits[index];
    uint64_t waited_ns = figures_time(&profile->nodes[wait->node].figures, TIME_WAIT);

    if (waited_ns == PROFILE_UNKNOWN || !take_part(&used_ns[wait->node], wait->ns, waited_ns))
        return "has more time than its node waited";
    return NULL;
}

static const char *stretch_fault(const struct profile *profile, size_t index, uint64_t *used_ns)
{
    const struct profile_stretch *stretch = &profile->stretches[index];

    (void)used_ns;
    if (stretch->end_ns < stretch->start_ns || stretch->end_ns > INT64_MAX)
        return "has an impossible end";
    return is_part(stretch->cpu_ns, stretch->self_ns) ? NULL : "has more CPU time than self time";
}

static row_fault *const row_faults[PROFILE_TABLE_COUNT] = {
    [PROFILE_TABLE(processes)] = process_fault,
    [PROFILE_TABLE(nodes)] = node_fault,
    [PROFILE_TABLE(waits)] = wait_fault,
    [PROFILE_TABLE(stretches)] = stretch_fault,
};

static bool check_rows(const struct profile *profile, enum profile_table table,
                       struct input_error *error)
{
    if (!row_faults[table])
        return true;

    uint64_t *used_ns =
        allocate(larger_of(profile->thread_count, profile->node_count), sizeof *used_ns);
    const char *fault = NULL;
    size_t index = 0, count;

    profile_rows(profile, table, &count);
    while (index < count && !(fault = row_faults[table](profile, index, used_ns)))
        index++;
    free(used_ns);
    return !fault || damaged(error, table, index, fault);
}

bool profile_check_sums(const struct profile *profile, int64_t *bound)
{
    for (enum profile_table id = 0; id < PROFILE_TABLE_COUNT; id++) {
        const struct schema_table *table = &profile_schema[id];
        size_t count;
        const char *rows = profile_rows(profile, id, &count);

        for (size_t at = 0; at < table->column_count; at++) {
            const struct schema_column *column = &table->columns[at];
            for (size_t row = 0; column->type == COLUMN_AMOUNT && row < count; row++) {
                uint64_t value = column_get(column, rows + row * table->row_size);
                if (!is_null(column, value) && __builtin_add_overflow(*bound, value, bound))
                    return false;
            }
        }
    }
    return true;
}

bool profile_check(const struct profile *profile, struct input_error *error)
{
    if (profile->failed)
        out_of_memory();
    if (!profile->process_count)
        return input_fail(error, INPUT_UNUSABLE, "damaged: it has no process");
    if (!profile_check_sums(profile, &(int64_t){0}))
        return input_fail(error, INPUT_UNUSABLE, "damaged: its times add up to over 292 years");
    for (enum profile_table table = 0; table < PROFILE_TABLE_COUNT; table++)
        if (!check_indices(profile, table, error) || !check_rows(profile, table, error))
            return false;
    return true;
}
