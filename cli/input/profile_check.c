#include "cli/input/profile_check.h"

#include "cli/base/allocate.h"
#include "common/trace/trace_format.h"

#include <stdlib.h>

static bool damaged(struct input_error *error, enum trace_table_id table, size_t row,
                    const char *fault)
{
    return input_fail(error, INPUT_UNUSABLE, "damaged: %s[%zu] %s", trace_tables[table].key, row,
                      fault);
}

/* Gives how many things an index of this type may point to. False if the type is no index. */
static bool index_limit(const struct profile *profile, enum trace_type type, size_t *limit)
{
    *limit = type == TRACE_STRING    ? profile_string_count(profile)
             : type == TRACE_SITE    ? profile->site_count
             : type == TRACE_PROCESS ? profile->process_count
                                     : profile->thread_count;
    return type <= TRACE_THREAD;
}

static bool check_indices(const struct profile *profile, enum trace_table_id id,
                          struct input_error *error)
{
    const struct trace_table *table = &trace_tables[id];
    size_t count, limit;
    const char *rows = trace_rows(profile, id, &count);

    for (size_t at = 0; at < table->column_count; at++) {
        const struct trace_column *column = &table->columns[at];
        if (!index_limit(profile, column->type, &limit))
            continue;
        for (size_t row = 0; row < count; row++)
            if (trace_column_get(column, rows + row * table->row_size) >= limit)
                return damaged(error, id, row, "refers to something that is not there");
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

/* `used_ns` has the self time so far of each thread. */
static const char *node_fault(const struct profile *profile, size_t index, uint64_t *used_ns)
{
    const struct profile_node *node = &profile->nodes[index];

    if (!fits_parent(profile, index))
        return "has an impossible parent";
    if ((node->kind == PROFILE_SAMPLED) != (node->figures.calls == PROFILE_UNKNOWN))
        return "has an impossible count of calls";
    if (node->figures.self_ns > profile->threads[node->thread].lifetime_ns - used_ns[node->thread])
        return "has more time than its thread";
    used_ns[node->thread] += node->figures.self_ns;
    return NULL;
}

static bool check_nodes(const struct profile *profile, struct input_error *error)
{
    uint64_t *used_ns = allocate(profile->thread_count, sizeof *used_ns);
    const char *fault = NULL;
    size_t index = 0;

    while (index < profile->node_count && !(fault = node_fault(profile, index, used_ns)))
        index++;
    free(used_ns);
    return !fault || damaged(error, TRACE_NODES, index, fault);
}

/* Self times are left out: their threads' lifetimes stand for them. */
static bool is_summed(enum trace_table_id table, const struct trace_column *column)
{
    return column->type == TRACE_CALLS || (column->type == TRACE_U64 && table != TRACE_NODES);
}

bool profile_check_sums(const struct profile *profile, int64_t *bound)
{
    for (enum trace_table_id id = 0; id < TRACE_TABLE_COUNT; id++) {
        const struct trace_table *table = &trace_tables[id];
        size_t count;
        const char *rows = trace_rows(profile, id, &count);

        for (size_t at = 0; at < table->column_count; at++) {
            const struct trace_column *column = &table->columns[at];
            for (size_t row = 0; is_summed(id, column) && row < count; row++) {
                uint64_t value = trace_column_get(column, rows + row * table->row_size);
                if ((column->type != TRACE_CALLS || value != TRACE_NULL) &&
                    __builtin_add_overflow(*bound, value, bound))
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
    for (enum trace_table_id table = 0; table < TRACE_TABLE_COUNT; table++)
        if (!check_indices(profile, table, error))
            return false;
    for (size_t index = 0; index < profile->process_count; index++)
        if (profile->processes[index].start_unix_ns > INT64_MAX)
            return damaged(error, TRACE_PROCESSES, index, "has an impossible start");
    if (!profile_check_sums(profile, &(int64_t){0}))
        return input_fail(error, INPUT_UNUSABLE, "damaged: its times add up to over 292 years");
    return check_nodes(profile, error);
}
