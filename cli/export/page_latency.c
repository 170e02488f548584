#include "cli/export/page_latency.h"

#include <stdlib.h>

static void put_histogram(struct json *json, const struct durations *durations)
{
    size_t count;
    struct duration_bin *bins = durations_histogram(durations, &count);

    json_open_array(json, "histogram");
    for (const struct duration_bin *bin = bins; bin < bins + count; bin++) {
        struct record record = {0};

        record_count(&record, "low_ns", bin->low_ns);
        record_count(&record, "high_ns", bin->high_ns);
        record_count(&record, "calls", bin->calls);
        json_values(json, &record);
    }
    json_close_array(json);
    free(bins);
}

static void put_slow_call(struct json *json, const struct slow_call *call)
{
    struct record record = {0};

    json_open_object(json, NULL);
    record_count(&record, "start_ns", call->start_ns);
    record_count(&record, "duration_ns", call->duration_ns);
    record_text(&record, "thread", name_with_id(call->thread, call->tid));
    record_text(&record, "process", name_with_id(call->process, call->pid));
    record_text(&record, "detail", call->detail);
    json_fields(json, &record);
    json_open_array(json, "categories");
    for (size_t i = 0; i < call->category_count; i++) {
        record = (struct record){0};
        record_text(&record, "category", call->categories[i].category);
        record_count(&record, "ns", call->categories[i].ns);
        json_values(json, &record);
    }
    json_close_array(json);
    json_close_object(json);
}

static void put_row(struct json *json, const struct latency_row *row)
{
    const struct durations *durations = &row->durations;
    struct record record = {0};

    json_open_object(json, NULL);
    record_text(&record, "name", row->name);
    record_text(&record, "file", row->file);
    record_count(&record, "calls", durations->calls);
    record_count(&record, "unseen", durations->unseen);
    record_count(&record, "min_ns", durations_percentile(durations, 0));
    record_count(&record, "p50_ns", durations_percentile(durations, 50));
    record_count(&record, "p90_ns", durations_percentile(durations, 90));
    record_count(&record, "p99_ns", durations_percentile(durations, 99));
    record_count(&record, "max_ns", durations_percentile(durations, 100));
    json_fields(json, &record);
    put_histogram(json, durations);
    json_open_array(json, "slowest");
    for (size_t i = 0; i < row->slowest.count; i++)
        put_slow_call(json, &row->slowest.calls[i]);
    json_close_array(json);
    json_close_object(json);
}

void page_latency_write(struct json *json, const struct latencies *latencies)
{
    size_t count;
    struct latency_row *rows = latencies_sorted(latencies, &count);

    for (size_t i = 0; i < count; i++)
        put_row(json, &rows[i]);
    free(rows);
}
