#include "cli/output/report.h"

#include "cli/base/message.h"
#include "cli/base/names.h"
#include "cli/base/text.h"
#include "cli/output/csv.h"
#include "cli/output/human.h"
#include "cli/output/json.h"
#include "cli/output/shorten.h"
#include "cli/output/warnings.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum { NAMED_SCOPES = 5, NAME_COLUMNS = 60 };

static const char *process_label(const struct row *row)
{
    return row->rank < 0 ? row->name : name_printf("rank %d", row->rank);
}

const char *report_imbalance_sentence(const struct imbalance *imbalance)
{
    return name_printf(
        "Imbalance of %zu %s: the longest, %s, has %.2f times the mean of %s; the shortest, %s, "
        "has %.2f times.",
        imbalance->count, imbalance->of_ranks ? "ranks" : "processes",
        process_label(imbalance->longest), (double)imbalance->longest->self_ns / imbalance->mean_ns,
        human_duration((uint64_t)imbalance->mean_ns).text, process_label(imbalance->shortest),
        (double)imbalance->shortest->self_ns / imbalance->mean_ns);
}

/* The estimate has no bound of its own, since a trace may state any cost. */
static uint64_t whole_ns(double ns)
{
    return (uint64_t)fmin(ns, 0x1p63);
}

const char *report_cost_sentence(const struct advice *advice)
{
    size_t named = advice->scope_count > NAMED_SCOPES ? NAMED_SCOPES : advice->scope_count;
    const char *list = "";
    bool has_block = false;

    for (size_t i = 0; i < named; i++) {
        char *name = shorten_name(advice->scopes[i].name, NAME_COLUMNS);

        list = name_printf("%s%s%s (%s calls)", list,
                           text_list_separator(i, advice->scope_count, " and "), name,
                           human_count(advice->scopes[i].calls).text);
        free(name);
    }
    if (named < advice->scope_count)
        list = name_printf("%s and %zu more", list, advice->scope_count - named);
    for (size_t i = 0; i < advice->scope_count; i++)
        has_block |= !advice->scopes[i].is_function;
    return name_printf(
        "Tracing overhead: timing itself cost about %s, %.1f%% of the traced time, and distorts "
        "the figures. Most of it is from %s.%s",
        human_duration(whole_ns(advice->cost_ns)).text, fmin(100 * advice->share, 100), list,
        has_block ? " A filter has no say in a TTRACE_SCOPE: move it out of the hot loop." : "");
}

static struct record row_record(const struct row *row, enum view_by by)
{
    struct record record = {0};

    record_text(&record, "name", row->name);
    record_text(&record, "category", by == VIEW_CATEGORY ? row->name : row->category);
    record_text(&record, "file", by == VIEW_FILE && row->name != NAME_NONE ? row->name : row->file);
    record_count(&record, "line", row->line ? row->line : PROFILE_UNKNOWN);
    record_count(&record, "calls", row->calls);
    record_count(&record, "self_ns", row->self_ns);
    record_count(&record, "total_ns", row->total_ns);
    record_flag(&record, "estimated", row->estimated);
    if (by == VIEW_THREAD || by == VIEW_PROCESS) {
        record_text(&record, "host", row->host);
        record_count(&record, "rank", row->rank < 0 ? PROFILE_UNKNOWN : (uint64_t)row->rank);
    } else if (by == VIEW_DETAIL) {
        record_text(&record, "scope", row->scope);
        record_text(&record, "detail", row->detail);
    }
    return record;
}

static void print_csv(const struct report *report)
{
    struct record keys = row_record(&(struct row){0}, report->by);
    const struct advice *advice = &report->advice;

    csv_print_keys(&keys);
    for (size_t i = 0; i < report->list.count; i++) {
        struct record record = row_record(&report->list.rows[i], report->by);

        csv_print_values(&record);
    }

    warnings_print(report->summary);
    if (advice->scope_count)
        message_warn("%s", report_cost_sentence(advice));
    if (report->filter.count)
        message_warn(REPORT_FILTER_SENTENCE);
    for (size_t i = 0; i < report->filter.count; i++)
        fprintf(stderr, "  %s\n", report->filter.lines[i]);
}

static void json_head(struct json *json, const struct report *report)
{
    const struct summary *summary = report->summary;
    struct record head = {0}, lost = {0};

    record_text(&head, "by", view_by_name(report->by));
    if (report->subject) {
        record_text(&head, "name", report->subject);
        record_text(&head, "kind", view_by_name(report->subject_kind));
    }
    record_count(&head, "traced_ns", report->list.self_ns);
    record_count(&head, "thread_ns", summary->thread_ns);
    record_count(&head, "left_out_ns", summary->left_out_ns);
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

static void json_imbalance(struct json *json, const struct imbalance *imbalance)
{
    struct record record = {0};

    record_count(&record, "mean_ns", (uint64_t)imbalance->mean_ns);
    record_count(&record, "min_ns", imbalance->shortest->self_ns);
    record_count(&record, "max_ns", imbalance->longest->self_ns);
    record_real(&record, "ratio", (double)imbalance->longest->self_ns / imbalance->mean_ns);
    json_record(json, "imbalance", &record);
}

static void json_advice(struct json *json, const struct report *report)
{
    const struct advice *advice = &report->advice;
    struct record record = {0};

    json_open_object(json, "overhead");
    record_count(&record, "cost_ns", whole_ns(advice->cost_ns));
    record_real(&record, "share", advice->share);
    json_fields(json, &record);
    json_open_array(json, "scopes");
    for (size_t i = 0; i < advice->scope_count; i++) {
        record.count = 0;
        record_text(&record, "name", advice->scopes[i].name);
        record_text(&record, "file", advice->scopes[i].file);
        record_count(&record, "calls", advice->scopes[i].calls);
        record_count(&record, "cost_ns", whole_ns(advice->scopes[i].cost_ns));
        json_record(json, NULL, &record);
    }
    json_close_array(json);
    json_texts(json, "filter_lines", report->filter.lines, report->filter.count);
    json_close_object(json);
}

static void print_json(const struct report *report)
{
    struct json *json = json_begin();

    json_head(json, report);
    if (report->imbalance.count)
        json_imbalance(json, &report->imbalance);
    if (report->advice.scope_count)
        json_advice(json, report);
    json_open_array(json, "rows");
    for (size_t i = 0; i < report->list.count; i++) {
        struct record record = row_record(&report->list.rows[i], report->by);

        json_record(json, NULL, &record);
    }
    json_close_array(json);
    json_end(json);
}

void report_print(const struct report *report, enum format format)
{
    if (format == FORMAT_JSON)
        print_json(report);
    else if (format == FORMAT_CSV)
        print_csv(report);
    else
        report_print_table(report);
}
