#include "common/trace/trace_format.h"

#include "common/base/record_set.h"

#include <string.h>

static const struct trace_column site_columns[] = {
    {offsetof(struct profile_site, name), TRACE_STRING},
    {offsetof(struct profile_site, symbol), TRACE_STRING},
    {offsetof(struct profile_site, file), TRACE_STRING},
    {offsetof(struct profile_site, line), TRACE_U32},
    {offsetof(struct profile_site, category), TRACE_STRING},
    {offsetof(struct profile_site, kind), TRACE_SITE_KIND},
};

static const struct trace_column process_columns[] = {
    {offsetof(struct profile_process, id), TRACE_QUOTED},
    {offsetof(struct profile_process, name), TRACE_STRING},
    {offsetof(struct profile_process, host), TRACE_STRING},
    {offsetof(struct profile_process, pid), TRACE_U32},
    {offsetof(struct profile_process, rank), TRACE_RANK},
    {offsetof(struct profile_process, start_unix_ns), TRACE_QUOTED},
    {offsetof(struct profile_process, duration_ns), TRACE_U64},
    {offsetof(struct profile_process, granularity_ns), TRACE_U64},
    {offsetof(struct profile_process, scope_cost_ps), TRACE_U64},
    {offsetof(struct profile_process, complete), TRACE_FLAG},
    {offsetof(struct profile_process, overlaps), TRACE_U64},
    {offsetof(struct profile_process, lost[PROFILE_LOST_SCOPES]), TRACE_U64},
    {offsetof(struct profile_process, lost[PROFILE_LOST_PATHS]), TRACE_U64},
    {offsetof(struct profile_process, lost[PROFILE_LOST_TIMELINE]), TRACE_U64},
    {offsetof(struct profile_process, lost[PROFILE_LOST_NAMES]), TRACE_U64},
    {offsetof(struct profile_process, lost[PROFILE_LOST_DETAILS]), TRACE_U64},
    {offsetof(struct profile_process, lost[PROFILE_LOST_SAMPLES]), TRACE_U64},
};
_Static_assert(PROFILE_LOSS_KINDS == 6, "every loss needs a column");

static const struct trace_column thread_columns[] = {
    {offsetof(struct profile_thread, process), TRACE_PROCESS},
    {offsetof(struct profile_thread, tid), TRACE_U32},
    {offsetof(struct profile_thread, name), TRACE_STRING},
    {offsetof(struct profile_thread, count), TRACE_U64},
    {offsetof(struct profile_thread, lifetime_ns), TRACE_U64},
};

static const struct trace_column span_columns[] = {
    {offsetof(struct profile_span, process), TRACE_PROCESS},
    {offsetof(struct profile_span, site), TRACE_SITE},
    {offsetof(struct profile_span, calls), TRACE_U64},
    {offsetof(struct profile_span, total_ns), TRACE_U64},
};

static const struct trace_column node_columns[] = {
    {offsetof(struct profile_node, thread), TRACE_THREAD},
    {offsetof(struct profile_node, parent), TRACE_PARENT},
    {offsetof(struct profile_node, site), TRACE_SITE},
    {offsetof(struct profile_node, figures.self_ns), TRACE_U64},
    {offsetof(struct profile_node, figures.calls), TRACE_CALLS},
    {offsetof(struct profile_node, category), TRACE_STRING},
    {offsetof(struct profile_node, caller), TRACE_STRING},
    {offsetof(struct profile_node, detail), TRACE_STRING},
    {offsetof(struct profile_node, kind), TRACE_NODE_KIND},
    {offsetof(struct profile_node, figures.estimated), TRACE_FLAG},
};

#define COLUMNS(columns) columns, sizeof(columns) / sizeof(columns)[0]

const struct trace_table trace_tables[TRACE_TABLE_COUNT] = {
    [TRACE_SITES] = {"sites", COLUMNS(site_columns), sizeof(struct profile_site)},
    [TRACE_PROCESSES] = {"processes", COLUMNS(process_columns), sizeof(struct profile_process)},
    [TRACE_THREADS] = {"threads", COLUMNS(thread_columns), sizeof(struct profile_thread)},
    [TRACE_SPANS] = {"spans", COLUMNS(span_columns), sizeof(struct profile_span)},
    [TRACE_NODES] = {"nodes", COLUMNS(node_columns), sizeof(struct profile_node)},
};

const char *trace_rows(const struct profile *profile, enum trace_table_id table, size_t *count)
{
    switch (table) {
    case TRACE_SITES:
        *count = profile->site_count;
        return (const char *)profile->sites;
    case TRACE_PROCESSES:
        *count = profile->process_count;
        return (const char *)profile->processes;
    case TRACE_THREADS:
        *count = profile->thread_count;
        return (const char *)profile->threads;
    case TRACE_SPANS:
        *count = profile->span_count;
        return (const char *)profile->spans;
    default:
        *count = profile->node_count;
        return (const char *)profile->nodes;
    }
}

uint64_t trace_column_get(const struct trace_column *column, const void *row)
{
    const char *field = (const char *)row + column->offset;
    if (column->type == TRACE_FLAG)
        return *(const bool *)field;
    if (column->type >= TRACE_U64)
        return *(const uint64_t *)field;

    uint32_t value;
    memcpy(&value, field, sizeof value);
    if (column->type == TRACE_RANK && value > INT32_MAX)
        return TRACE_NULL;
    return column->type == TRACE_PARENT && value == PROFILE_NO_PARENT ? TRACE_NULL : value;
}

struct pid {
    uint32_t key;
    bool taken;
};

static bool assign_pids(const struct profile *profile, struct trace_place *places, uint64_t highest)
{
    struct record_set pids = RECORD_SET(struct pid);
    size_t index = 0;

    for (; index < profile->process_count; index++) {
        struct pid *pid = record_set_get(&pids, &profile->processes[index].pid);
        if (!pid)
            break;
        places[index].pid = pid->key && !pid->taken ? pid->key : ++highest;
        pid->taken = true;
    }
    record_set_free(&pids);
    return index == profile->process_count;
}

bool trace_place_processes(const struct profile *profile, struct trace_place *places)
{
    uint64_t earliest = UINT64_MAX, highest = 0;

    for (size_t index = 0; index < profile->process_count; index++) {
        const struct profile_process *process = &profile->processes[index];
        if (process->start_unix_ns && process->start_unix_ns < earliest)
            earliest = process->start_unix_ns;
        if (process->pid > highest)
            highest = process->pid;
    }
    for (size_t index = 0; index < profile->process_count; index++) {
        uint64_t start = profile->processes[index].start_unix_ns;
        places[index].offset_ns = start ? start - earliest : 0;
    }
    return assign_pids(profile, places, highest);
}
