#include "common/profile/schema.h"

#include <string.h>

#define FIELD(noun, member)                                                                        \
    .offset = offsetof(struct profile_##noun, member),                                             \
    .size = sizeof((struct profile_##noun *)0)->member
#define ROW_OF(name) .type = COLUMN_ROW, .table = PROFILE_TABLE(name)

static const struct schema_column process_columns[] = {
    {FIELD(process, id), .type = COLUMN_WIDE},
    {FIELD(process, name), .type = COLUMN_STRING},
    {FIELD(process, host), .type = COLUMN_STRING},
    {FIELD(process, pid)},
    {FIELD(process, rank), .highest = INT32_MAX, .nullable = true},
    {FIELD(process, start_unix_ns), .type = COLUMN_WIDE},
    {FIELD(process, duration_ns), .type = COLUMN_AMOUNT},
    {FIELD(process, granularity_ns), .type = COLUMN_AMOUNT},
    {FIELD(process, scope_cost_ps), .type = COLUMN_AMOUNT},
    {FIELD(process, complete), .highest = 1},
    {FIELD(process, overlaps), .type = COLUMN_AMOUNT},
    {FIELD(process, lost[PROFILE_LOST_SCOPES]), .type = COLUMN_AMOUNT},
    {FIELD(process, lost[PROFILE_LOST_PATHS]), .type = COLUMN_AMOUNT},
    {FIELD(process, lost[PROFILE_LOST_TIMELINE]), .type = COLUMN_AMOUNT},
    {FIELD(process, lost[PROFILE_LOST_NAMES]), .type = COLUMN_AMOUNT},
    {FIELD(process, lost[PROFILE_LOST_DETAILS]), .type = COLUMN_AMOUNT},
    {FIELD(process, lost[PROFILE_LOST_SAMPLES]), .type = COLUMN_AMOUNT},
    {FIELD(process, blind_spots)},
    {FIELD(process, source), .highest = PROFILE_FROM_PERF},
    {FIELD(process, has_latencies), .highest = 1},
    {FIELD(process, lost[PROFILE_LOST_LATENCIES]), .type = COLUMN_AMOUNT},
    {FIELD(process, was_paused), .highest = 1},
    {FIELD(process, ran_sampled_code), .highest = 1},
};
_Static_assert(PROFILE_LOSS_KINDS == 7, "every loss needs a column");

static const struct schema_column site_columns[] = {
    {FIELD(site, name), .type = COLUMN_STRING},
    {FIELD(site, symbol), .type = COLUMN_STRING},
    {FIELD(site, file), .type = COLUMN_STRING},
    {FIELD(site, line)},
    {FIELD(site, category), .type = COLUMN_STRING},
    {FIELD(site, kind), .highest = PROFILE_SITE_MARK},
    {FIELD(site, folder), .type = COLUMN_STRING},
    {FIELD(site, is_library), .highest = PROFILE_MAYBE_LIBRARY},
};

static const struct schema_column thread_columns[] = {
    {FIELD(thread, process), ROW_OF(processes)},
    {FIELD(thread, tid)},
    {FIELD(thread, name), .type = COLUMN_STRING},
    {FIELD(thread, count), .type = COLUMN_AMOUNT},
    {FIELD(thread, lifetime_ns), .type = COLUMN_AMOUNT},
    {FIELD(thread, cpu_ns), .type = COLUMN_AMOUNT, .nullable = true},
    {FIELD(thread, start_ns)},
    {FIELD(thread, end_ns)},
};

static const struct schema_column span_columns[] = {
    {FIELD(span, process), ROW_OF(processes)},
    {FIELD(span, site), ROW_OF(sites)},
    {FIELD(span, calls), .type = COLUMN_AMOUNT},
    {FIELD(span, total_ns), .type = COLUMN_AMOUNT},
};

/* A node's times are parts of its thread's lifetime, which is the amount that bounds their sums. */
static const struct schema_column node_columns[] = {
    {FIELD(node, thread), ROW_OF(threads)},
    {FIELD(node, parent), ROW_OF(nodes), .nullable = true},
    {FIELD(node, site), ROW_OF(sites)},
    {FIELD(node, figures.self_ns)},
    {FIELD(node, figures.calls), .type = COLUMN_AMOUNT, .nullable = true},
    {FIELD(node, category), .type = COLUMN_STRING},
    {FIELD(node, caller), .type = COLUMN_STRING},
    {FIELD(node, detail), .type = COLUMN_STRING},
    {FIELD(node, kind), .highest = PROFILE_SAMPLED},
    {FIELD(node, figures.estimated), .highest = 1},
    {FIELD(node, figures.cpu_ns), .nullable = true},
    {FIELD(node, figures.unsampled_ns)},
    {FIELD(node, figures.variance[TIME_WALL]), .type = COLUMN_VARIANCE, .nullable = true},
    {FIELD(node, figures.variance[TIME_CPU]), .type = COLUMN_VARIANCE, .nullable = true},
    {FIELD(node, figures.variance[TIME_WAIT]), .type = COLUMN_VARIANCE, .nullable = true},
};

static const struct schema_column wait_columns[] = {
    {FIELD(wait, node), ROW_OF(nodes)},
    {FIELD(wait, name), .type = COLUMN_STRING},
    {FIELD(wait, ns)},
};

static const struct schema_column stretch_columns[] = {
    {FIELD(stretch, node), ROW_OF(nodes)},
    {FIELD(stretch, start_ns), .type = COLUMN_START},
    {FIELD(stretch, end_ns), .type = COLUMN_END},
    {FIELD(stretch, samples)},
    {FIELD(stretch, self_ns), .type = COLUMN_AMOUNT},
    {FIELD(stretch, cpu_ns), .nullable = true},
    {FIELD(stretch, wait), .type = COLUMN_STRING},
};

static const struct schema_column rule_columns[] = {
    {FIELD(rule, process), ROW_OF(processes)},
    {FIELD(rule, name), .type = COLUMN_STRING},
    {FIELD(rule, matched), .highest = 1},
};

static const struct schema_column latency_columns[] = {
    {FIELD(latency, process), ROW_OF(processes)},
    {FIELD(latency, site), ROW_OF(sites)},
    {FIELD(latency, calls), .type = COLUMN_AMOUNT},
    {FIELD(latency, min_ns)},
    {FIELD(latency, max_ns)},
};

static const struct schema_column bucket_columns[] = {
    {FIELD(bucket, latency), ROW_OF(latencies)},
    {FIELD(bucket, index)},
    {FIELD(bucket, low_ns)},
    {FIELD(bucket, high_ns)},
    {FIELD(bucket, calls), .type = COLUMN_AMOUNT},
};

static const struct schema_column slow_call_columns[] = {
    {FIELD(slow_call, latency), ROW_OF(latencies)},
    {FIELD(slow_call, tid)},
    {FIELD(slow_call, thread_name), .type = COLUMN_STRING},
    {FIELD(slow_call, start_ns)},
    {FIELD(slow_call, duration_ns), .type = COLUMN_AMOUNT},
    {FIELD(slow_call, detail), .type = COLUMN_STRING},
};

static const struct schema_column slow_part_columns[] = {
    {FIELD(slow_part, slow_call), ROW_OF(slow_calls)},
    {FIELD(slow_part, category), .type = COLUMN_STRING},
    {FIELD(slow_part, ns), .type = COLUMN_AMOUNT},
};

static const struct schema_column event_columns[] = {
    {FIELD(event, process), ROW_OF(processes)},
    {FIELD(event, tid)},
    {FIELD(event, site), ROW_OF(sites)},
    {FIELD(event, start_ns), .type = COLUMN_START},
    {FIELD(event, end_ns), .type = COLUMN_END},
    {FIELD(event, self_ns)}, /* or the bits of a counter's value */
    {FIELD(event, category), .type = COLUMN_STRING},
    {FIELD(event, detail), .type = COLUMN_STRING},
    {FIELD(event, giver)},
    {FIELD(event, given_ns)},
    {FIELD(event, is_part), .highest = 1},
};

#define TABLE(table, noun)                                                                         \
    .name = #table, .columns = noun##_columns, .row_size = sizeof(struct profile_##noun),          \
    .column_count = sizeof noun##_columns / sizeof *noun##_columns

const struct schema_table profile_schema[PROFILE_TABLE_COUNT] = {
    {TABLE(processes, process), .required_columns = 17, .required = true},
    {TABLE(sites, site), .required_columns = 6, .required = true},
    {TABLE(threads, thread), .required_columns = 5, .required = true},
    {TABLE(spans, span), .required_columns = 4, .required = true},
    {TABLE(nodes, node), .required_columns = 10, .required = true},
    {TABLE(waits, wait), .required_columns = 3},
    {TABLE(stretches, stretch), .required_columns = 5},
    {TABLE(rules, rule), .required_columns = 3},
    {TABLE(latencies, latency), .required_columns = 5},
    {TABLE(buckets, bucket), .required_columns = 5},
    {TABLE(slow_calls, slow_call), .required_columns = 5},
    {TABLE(slow_parts, slow_part), .required_columns = 3},
    {TABLE(events, event), .required_columns = 5},
};

uint64_t column_get(const struct schema_column *column, const void *row)
{
    const char *field = (const char *)row + column->offset;
    uint64_t wide;
    uint32_t narrow;

    if (column->size == sizeof(bool))
        return *(const bool *)field;
    if (column->size == sizeof wide) {
        memcpy(&wide, field, sizeof wide);
        return wide;
    }
    memcpy(&narrow, field, sizeof narrow);
    return column->nullable && narrow > column_highest(column) ? COLUMN_NULL : narrow;
}

void column_set(const struct schema_column *column, void *row, uint64_t value)
{
    char *field = (char *)row + column->offset;

    if (column->size == sizeof(bool))
        *(bool *)field = value;
    else if (column->size == sizeof value)
        memcpy(field, &value, sizeof value);
    else
        memcpy(field, &(uint32_t){(uint32_t)value}, sizeof(uint32_t));
}

uint64_t column_highest(const struct schema_column *column)
{
    if (column->highest)
        return column->highest;
    return (column->size == sizeof(uint64_t) ? UINT64_MAX : UINT32_MAX) - column->nullable;
}

uint64_t column_default(const struct schema_column *column, const void *row)
{
    if (column->type == COLUMN_VARIANCE && !((const struct profile_node *)row)->figures.estimated)
        return 0;
    return column->nullable ? COLUMN_NULL : 0;
}
