#include "common/trace/trace_writer.h"

#include "common/base/memory.h"
#include "common/trace/trace_output.h"

#include <errno.h>

static void put_column(struct trace_output *out, const struct trace_column *column, const void *row)
{
    uint64_t value = trace_column_get(column, row);

    if (column->type == TRACE_QUOTED) {
        put(out, "\"");
        put_number(out, value);
        put(out, "\"");
    } else if (value == TRACE_NULL && column->type != TRACE_U64) {
        put(out, "null");
    } else {
        put_number(out, value);
    }
}

static void put_table(struct trace_output *out, enum trace_table_id id)
{
    const struct trace_table *table = &trace_tables[id];
    size_t count;
    const char *rows = trace_rows(out->profile, id, &count);

    put(out, ",\n\"");
    put(out, table->key);
    put(out, "\":[");
    for (size_t row = 0; row < count && !out->error; row++) {
        put(out, row ? ",\n[" : "\n[");
        for (size_t column = 0; column < table->column_count; column++) {
            put_column(out, &table->columns[column], rows + row * table->row_size);
            put_bytes(out, column + 1 < table->column_count ? "," : "]", 1);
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
    for (enum trace_table_id table = 0; table < TRACE_TABLE_COUNT; table++)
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
    if (!trace_place_processes(profile, out->places))
        return ENOMEM;

    put(out, start);
    put_profile(out);
    put(out, ",\n\"traceEvents\":[");
    put_process_names(out);
    if (!put_timeline(out, profile->events, profile->event_count) || !put_totals(out))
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
