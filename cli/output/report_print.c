#include "cli/output/report_print.h"

#include "cli/base/message.h"
#include "cli/output/csv.h"
#include "cli/output/json.h"
#include "cli/output/report_columns.h"
#include "cli/output/report_table.h"
#include "cli/output/warnings.h"

#include <stdlib.h>

static struct record row_record(const struct report *report, const struct columns *columns,
                                size_t index)
{
    struct value values[MOST_COLUMNS] = {0};

    report_values(values, &report->list.rows[index], report->by, report->list.time);
    return columns_record(columns, values);
}

static void print_csv(const struct report *report)
{
    struct columns columns = report_columns(report->by, report->list.time);
    struct record record = columns_record(&columns, (struct value[MOST_COLUMNS]){0});
    const char *empty = warnings_empty_sentence(report->summary, report->list.time);

    csv_print_keys(&record);
    for (size_t i = 0; i < report->list.count; i++) {
        record = row_record(report, &columns, i);
        csv_print_values(&record);
    }
    if (empty)
        message_warn("%s", empty);
    warnings_print(report->summary, report->list.time);
    report_say_advice(report, FORMAT_CSV);
}

static void json_head(struct json *json, const struct report *report)
{
    const struct summary *summary = report->summary;
    const struct figures *sum = report->subject.name ? &report->list.sum : &summary->traced;
    enum time_kind time = report->list.time;
    struct record head = {0}, lost = {0};

    record_text(&head, "by", view_by_name(report->by));
    record_text(&head, "time", time_name(time));
    if (report->subject.name) {
        record_text(&head, "name", report->subject.name);
        record_text(&head, "kind", view_by_name(report->subject.kind));
    }
    record_count(&head, "traced_ns", figures_time(sum, time));
    record_count(&head, "cpu_ns", cpu_part_ns(sum, time));
    record_count(&head, "unsampled_ns",
                 report->subject.name ? unsampled_part_ns(sum, time) : summary->unsampled_ns[time]);
    record_count(&head, "thread_ns", figures_time(&summary->threads, time));
    record_count(&head, "left_out_ns", figures_time(&summary->left_out, time));
    record_count(&head, "runs", report->run_count);
    record_count(&head, "processes", summary->process_count);
    record_flag(&head, "complete", summary_complete(summary));
    record_flag(&head, "running", summary->running_count);
    record_count(&head, "overlaps", summary->overlaps);
    record_count(&head, "lost_events", summary_lost_events(summary));
    json_fields(json, &head);

    for (enum profile_loss loss = 0; loss < PROFILE_LOSS_KINDS; loss++)
        record_count(&lost, warnings_loss_name(loss), summary->lost[loss]);
    json_record(json, "lost", &lost);
}

static void json_unmatched(struct json *json, const struct summary *summary)
{
    size_t count;
    const char **names = warnings_unmatched_names(summary, &count);

    if (count)
        json_texts(json, "unmatched_names", names, count);
    free(names);
}

static void json_imbalance(struct json *json, const struct imbalance *imbalance)
{
    struct record record = {0};

    record_count(&record, "mean_ns", (uint64_t)imbalance->mean_ns);
    record_count(&record, "min_ns", imbalance->shortest_ns);
    record_count(&record, "max_ns", imbalance->longest_ns);
    record_real(&record, "ratio", imbalance_ratio(imbalance, imbalance->longest));
    json_record(json, "imbalance", &record);
}

static void json_advice(struct json *json, const struct report *report)
{
    const struct advice *advice = &report->advice;
    struct record record = {0};

    json_open_object(json, "overhead");
    record_count(&record, "cost_ns", cost_as_count(advice->cost_ns));
    record_real(&record, "share", advice->share);
    json_fields(json, &record);
    json_open_array(json, "scopes");
    for (size_t i = 0; i < advice->scope_count; i++) {
        record.count = 0;
        record_text(&record, "name", advice->scopes[i].name);
        record_text(&record, "file", advice->scopes[i].file);
        record_count(&record, "calls", advice->scopes[i].calls);
        record_count(&record, "cost_ns", cost_as_count(advice->scopes[i].cost_ns));
        json_record(json, NULL, &record);
    }
    json_close_array(json);
    json_texts(json, "filter_lines", report->filter.lines, report->filter.count);
    json_close_object(json);
}

static void json_row(struct json *json, const struct report *report, const struct columns *columns,
                     size_t index)
{
    struct row_parts categories = report->list.rows[index].categories;
    struct record record = row_record(report, columns, index);

    json_open_object(json, NULL);
    json_fields(json, &record);
    if (report->by == VIEW_INTERVAL) {
        json_open_object(json, "categories");
        for (const struct row_part *part = categories.parts;
             part < categories.parts + categories.count; part++) {
            uint64_t ns = figures_time(&part->figures, report->list.time);

            record.count = 0;
            if (ns)
                record_count(&record, part->name, ns);
            json_fields(json, &record);
        }
        json_close_object(json);
    }
    json_close_object(json);
}

static void print_json(const struct report *report)
{
    struct columns columns = report_columns(report->by, report->list.time);
    struct json *json = json_begin();

    json_head(json, report);
    json_unmatched(json, report->summary);
    if (report->imbalance.count)
        json_imbalance(json, &report->imbalance);
    if (report->advice.scope_count)
        json_advice(json, report);
    json_open_array(json, "rows");
    for (size_t i = 0; i < report->list.count; i++)
        json_row(json, report, &columns, i);
    json_close_array(json);
    json_end(json);
    if (warnings_blur_sentence(report->summary))
        message_warn("%s", warnings_blur_sentence(report->summary));
}

void report_print(const struct report *report, enum format format)
{
    if (report->fault)
        message_exit("%s", report->fault);
    if (format == FORMAT_JSON)
        print_json(report);
    else if (format == FORMAT_CSV)
        print_csv(report);
    else
        report_print_table(report);
}
