#include "common/trace/trace_writer.h"

#include "common/base/memory.h"
#include "common/profile/schema.h"
#include "common/profile/timeline.h"
#include "common/trace/trace_output.h"

#include <errno.h>

/* `last_ns` is the table's latest start or end so far. */
static void put_column(struct trace_output *out, const struct schema_column *column,
                       const void *row, uint64_t *last_ns)
{
    uint64_t value = column_get(column, row);

    if (column->type == COLUMN_WIDE) {
        put(out, "\"");
        put_number(out, value);
        put(out, "\"");
    } else if (column->type == COLUMN_START || column->type == COLUMN_END) {
        if (value < *last_ns)
            put(out, "-");
        put_number(out, value < *last_ns ? *last_ns - value : value - *last_ns);
        *last_ns = value;
    } else if (column->nullable && value == COLUMN_NULL) {
        put(out, "null");
    } else {
        put_number(out, value);
    }
}

/* All but the last ones that have their defaults. */
static size_t columns_needed(const struct schema_table *table, const void *row)
{
    size_t count = table->column_count;

    while (count > table->required_columns && column_get(&table->columns[count - 1], row) ==
                                                  column_default(&table->columns[count - 1], row))
        count--;
    return count;
}

static void put_table(struct trace_output *out, enum profile_table id)
{
    const struct schema_table *table = &profile_schema[id];
    size_t count;
    const char *rows = profile_rows(out->profile, id, &count);
    uint64_t last_ns = 0;

    put(out, ",\n\"");
    put(out, table->name);
    put(out, "\":[");
    for (size_t index = 0; index < count && !out->error; index++) {
        const char *row = rows + index * table->row_size;
        size_t needed = columns_needed(table, row);

        put(out, index ? ",\n[" : "\n[");
        for (size_t column = 0; column < needed; column++) {
            put_column(out, &table->columns[column], row, &last_ns);
            put_bytes(out, column + 1 < needed ? "," : "]", 1);
        }
    }
    put(out, "]");
}

/* It stands first, with the processes at its head, so that a reader can tell a trace's format and
 * processes from its first bytes. */
static void put_profile(struct trace_output *out)
{
    put(out, "\"ttrace\":{\"format\":");
    put_number(out, TRACE_FORMAT);
    for (enum profile_table table = 0; table < PROFILE_TABLE_COUNT; table++)
        put_table(out, table);

    put(out, ",\n\"strings\":[\"\"");
    for (profile_string string = 1; string < profile_string_count(out->profile); string++) {
        put(out, ",\n\"");
        put_text(out, string);
        put(out, "\"");
    }
    put(out, "]}");
}

/* Among several processes, the name also has what tells them apart. */
static void put_process_name(struct trace_output *out, uint32_t index, bool with_host)
{
    const struct profile_process *process = &out->profile->processes[index];

    put_event(out, 'M', index, out->places[index].pid);
    put(out, ",\"name\":\"process_name\",\"args\":{\"name\":\"");
    put_text(out, process->name);
    if (process->rank >= 0 && out->profile->process_count > 1) {
        put(out, " rank ");
        put_number(out, (uint64_t)process->rank);
    }
    if (with_host && process->host) {
        put(out, " on ");
        put_text(out, process->host);
    }
    if (process->pid != out->places[index].pid) {
        put(out, " (");
        put_number(out, process->pid);
        put(out, ")");
    }
    put(out, "\"}}");
}

static void put_process_names(struct trace_output *out)
{
    const struct profile *profile = out->profile;
    bool several_hosts = false;

    for (size_t index = 1; index < profile->process_count; index++)
        several_hosts |= profile->processes[index].host != profile->processes[0].host;
    for (uint32_t index = 0; index < profile->process_count; index++)
        put_process_name(out, index, several_hosts);
}

static int put_trace(struct trace_output *out, struct profile *profile, const char *start)
{
    if (!trace_place_processes(profile, out->places) || !timeline_sort(profile))
        return ENOMEM;

    put(out, start);
    put_profile(out);
    put(out, ",\n\"traceEvents\":[");
    put_process_names(out);
    if (!put_timeline(out) || !put_totals(out) || !put_categories(out))
        return out->error ? out->error : ENOMEM;
    put(out, "]}\n");
    put_flush(out);
    return out->error;
}

static int write_from(const char *start, struct profile *profile, trace_sink *sink, void *context)
{
    struct trace_output *out;
    size_t size = sizeof *out + profile->process_count * sizeof *out->places;
    if (profile->failed || !(out = memory_resize(NULL, 0, size)))
        return ENOMEM;

    out->profile = profile;
    out->sink = sink;
    out->context = context;
    int error = put_trace(out, profile, start);
    memory_resize(out, size, 0);
    return error;
}

int trace_write(struct profile *profile, trace_sink *sink, void *context)
{
    return write_from("{", profile, sink, context);
}

int trace_write_merged(struct profile *profile, trace_sink *sink, void *context)
{
    return write_from(TRACE_MERGED_START, profile, sink, context);
}
