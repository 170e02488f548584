#include "cli/output/latency_output.h"

#include "cli/base/message.h"
#include "cli/base/names.h"
#include "cli/output/csv.h"
#include "cli/output/human.h"
#include "cli/output/json.h"
#include "cli/output/table.h"
#include "cli/output/terminal.h"
#include "cli/output/warnings.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

enum { PERCENTILES = 5, SHOWN_CATEGORIES = 3, NS_PER_US = 1000, US_PER_SECOND = 1000000 };

static const struct {
    const char *key, *title;
    unsigned percent;
    int dispensable;
} percentiles[PERCENTILES] = {
    {"min_ns", "min", 0, 2},  {"p50_ns", "p50", 50, 0},  {"p90_ns", "p90", 90, 1},
    {"p99_ns", "p99", 99, 0}, {"max_ns", "max", 100, 0},
};

static struct record row_record(const struct latency_row *row)
{
    struct record record = {0};

    record_text(&record, "name", row->name);
    record_count(&record, "calls", row->durations.calls);
    for (size_t i = 0; i < PERCENTILES; i++)
        record_count(&record, percentiles[i].key,
                     durations_percentile(&row->durations, percentiles[i].percent));
    record_text(&record, "file", row->file);
    record_count(&record, "line", row->line ? row->line : PROFILE_UNKNOWN);
    record_flag(&record, "span", row->is_span);
    return record;
}

/* NULL if every call's length is known. */
static const char *unseen_sentence(const struct latency_report *report)
{
    uint64_t calls = 0, below_ns = 0;

    for (size_t i = 0; i < report->count; i++) {
        calls = add_known(calls, report->rows[i].durations.unseen);
        below_ns = larger_of(below_ns, report->rows[i].durations.unseen_below_ns);
    }
    if (!calls)
        return NULL;
    return name_printf("A trace has no histograms, and its timeline lacks the calls below %s (%s), "
                       "so the figures that depend on those are left out. Trace the program again "
                       "with this release's runtime to get them.",
                       human_duration(below_ns).text, human_count(calls).text);
}

static void print_csv(const struct latency_report *report)
{
    struct record keys = row_record(&(struct latency_row){0});

    csv_print_keys(&keys);
    for (size_t i = 0; i < report->count; i++) {
        struct record record = row_record(&report->rows[i]);

        csv_print_values(&record);
    }
}

static void json_histogram(struct json *json, const struct durations *durations)
{
    size_t count;
    struct duration_bin *bins = durations_histogram(durations, &count);

    json_open_array(json, "histogram");
    for (size_t i = 0; i < count; i++) {
        struct record record = {0};

        record_count(&record, "low_ns", bins[i].low_ns);
        record_count(&record, "high_ns", bins[i].high_ns);
        record_count(&record, "calls", bins[i].calls);
        json_record(json, NULL, &record);
    }
    json_close_array(json);
    free(bins);
}

static void json_slow_call(struct json *json, const struct slow_call *call)
{
    struct record record = {0};

    record_count(&record, "start_ns", call->start_ns);
    record_count(&record, "duration_ns", call->duration_ns);
    record_text(&record, "name", call->name);
    record_text(&record, "detail", call->detail);
    record_text(&record, "thread", call->thread);
    record_count(&record, "tid", call->tid);
    record_text(&record, "process", call->process);
    record_count(&record, "pid", call->pid);
    json_open_object(json, NULL);
    json_fields(json, &record);
    json_open_object(json, "categories");
    for (size_t i = 0; i < call->category_count; i++) {
        record.count = 0;
        record_count(&record, call->categories[i].category, call->categories[i].ns);
        json_fields(json, &record);
    }
    json_close_object(json);
    json_close_object(json);
}

static void print_json(const struct latency_report *report)
{
    struct json *json = json_begin();
    struct record record = {0};

    record_count(&record, "processes", report->summary->process_count);
    record_flag(&record, "complete", summary_complete(report->summary));
    record_flag(&record, "running", report->summary->running_count);
    record_count(&record, "lost_events", summary_lost_events(report->summary));
    json_fields(json, &record);
    json_open_array(json, "rows");
    for (size_t i = 0; i < report->count; i++) {
        record = row_record(&report->rows[i]);
        json_record(json, NULL, &record);
    }
    json_close_array(json);
    if (report->is_named) {
        json_histogram(json, &report->rows->durations);
        json_open_array(json, "slowest");
        for (size_t i = 0; i < report->rows->slowest.count; i++)
            json_slow_call(json, &report->rows->slowest.calls[i]);
        json_close_array(json);
    }
    json_end(json);
}

static void print_rows(const struct latency_report *report)
{
    enum { NAME, CALLS, FIRST_TIME, FILE_NAME = FIRST_TIME + PERCENTILES, COLUMNS };
    struct column columns[COLUMNS] = {[NAME] = {"name", COLUMN_NAME, 0},
                                      [CALLS] = {"calls", COLUMN_FIGURE, 0},
                                      [FILE_NAME] = {"file", COLUMN_PATH, 3}};
    struct table table = {.columns = columns, .column_count = COLUMNS};
    size_t shown = terminal_rows_shown(report->count);

    for (size_t i = 0; i < PERCENTILES; i++)
        columns[FIRST_TIME + i] =
            (struct column){percentiles[i].title, COLUMN_FIGURE, percentiles[i].dispensable};
    for (const struct latency_row *row = report->rows; row < report->rows + shown; row++) {
        table_add_line(&table);
        table_set(&table, NAME, STYLE_PLAIN, "%s", row->name);
        table_set(&table, CALLS, STYLE_PLAIN, "%s", human_count(row->durations.calls).text);
        for (size_t i = 0; i < PERCENTILES; i++) {
            uint64_t ns = durations_percentile(&row->durations, percentiles[i].percent);

            table_set(&table, FIRST_TIME + i, STYLE_PLAIN, "%s",
                      ns == PROFILE_UNKNOWN ? "-" : human_duration(ns).text);
        }
        if (row->file)
            table_set(&table, FILE_NAME, STYLE_DIM, row->line ? "%s:%u" : "%s", row->file,
                      row->line);
        else if (row->is_span)
            table_set(&table, FILE_NAME, STYLE_DIM, "(span)");
    }
    if (shown < report->count) {
        table_add_line(&table);
        table_set(&table, NAME, STYLE_DIM, "(%s more)", human_count(report->count - shown).text);
    }
    table_print(&table);
}

static void print_histogram(const struct durations *durations)
{
    enum { RANGE, CALLS, BAR, COLUMNS };
    static const struct column columns[COLUMNS] = {
        {"one call took", COLUMN_NAME, 0}, {"calls", COLUMN_FIGURE, 0}, {"", COLUMN_BAR, 1}};
    struct table table = {.columns = columns, .column_count = COLUMNS};
    size_t count;
    struct duration_bin *bins = durations_histogram(durations, &count);

    for (size_t i = 0; i < count; i++) {
        const char *style = bins[i].calls ? STYLE_PLAIN : STYLE_DIM;

        table.full_bar = larger_of(table.full_bar, bins[i].calls);
        table_add_line(&table);
        table_set(&table, RANGE, style, "%s to %s", human_duration(bins[i].low_ns).text,
                  human_duration(bins[i].high_ns).text);
        table_set(&table, CALLS, style, "%s", human_count(bins[i].calls).text);
        table_set_bar(&table, BAR, STYLE_CYAN, bins[i].calls);
    }
    table_print(&table);
    free(bins);
}

/* As --from takes it. */
static const char *moment(uint64_t us)
{
    return name_printf("%" PRIu64 ".%06" PRIu64 "s", us / US_PER_SECOND, us % US_PER_SECOND);
}

static const char *categories_text(const struct slow_call *call)
{
    const char *text = "";

    if (call->category_count == 1 && call->categories->category == NAME_NONE)
        return text;
    for (size_t i = 0; i < call->category_count && i < SHOWN_CATEGORIES; i++) {
        unsigned percent = (share_of(call->categories[i].ns, call->duration_ns) + 5) / 10;

        if (percent)
            text = name_printf("%s%s%s %u%%", text, i ? ", " : "", call->categories[i].category,
                               percent);
    }
    return text;
}

static void print_slowest(const struct latency_report *report)
{
    enum { TOOK, START, NAME, THREAD, DETAIL, SPENT, COLUMNS };
    static const struct column columns[COLUMNS] = {
        {"slowest", COLUMN_NAME, 0}, {"from", COLUMN_FIGURE, 0},  {"name", COLUMN_LABEL, 2},
        {"thread", COLUMN_LABEL, 3}, {"detail", COLUMN_LABEL, 0}, {"spent in", COLUMN_LABEL, 0}};
    struct table table = {.columns = columns, .column_count = COLUMNS};
    const struct slowest *slowest = &report->rows->slowest;

    for (const struct slow_call *call = slowest->calls; call < slowest->calls + slowest->count;
         call++) {
        table_add_line(&table);
        table_set(&table, TOOK, STYLE_PLAIN, "%s", human_duration(call->duration_ns).text);
        table_set(&table, START, STYLE_PLAIN, "%s", moment(call->start_ns / NS_PER_US));
        if (call->name != report->rows->name)
            table_set(&table, NAME, STYLE_PLAIN, "%s", call->name);
        table_set(&table, THREAD, STYLE_DIM, "%s", name_with_id(call->thread, call->tid));
        if (call->detail)
            table_set(&table, DETAIL, STYLE_PLAIN, "%s", call->detail);
        table_set(&table, SPENT, STYLE_PLAIN, "%s", categories_text(call));
    }
    table_print(&table);

    const struct slow_call *first = slowest->calls;
    putchar('\n');
    terminal_say(STYLE_DIM, "To look into the first, run 'ttrace report' on the same traces with:");
    printf("  --from %s --until %s\n", moment(first->start_ns / NS_PER_US),
           moment((first->start_ns + first->duration_ns + NS_PER_US - 1) / NS_PER_US));
}

static void print_tables(const struct latency_report *report)
{
    const char *program = report->summary->program;

    if (!report->count) {
        terminal_say(STYLE_PLAIN,
                     "No timed call has ended%s. Only timed functions, blocks and spans have a "
                     "latency: time a function with a filter's 'include' rule, or with TTRACE.",
                     report->summary->is_window ? " in this window of time" : "");
        return;
    }
    terminal_say(STYLE_PLAIN, "Time of one call%s%s, callees included", program ? " in " : "",
                 program ? program : "");
    putchar('\n');
    print_rows(report);
    if (report->is_named && report->rows->durations.bin_count) {
        putchar('\n');
        print_histogram(&report->rows->durations);
    }
    if (report->is_named && report->rows->slowest.count) {
        putchar('\n');
        print_slowest(report);
    }
}

void latency_print(const struct latency_report *report, enum format format)
{
    struct warnings warnings = warnings_of(report->summary, TIME_WALL);
    const char *unseen = unseen_sentence(report);

    if (format == FORMAT_JSON)
        print_json(report);
    else if (format == FORMAT_CSV)
        print_csv(report);
    else
        print_tables(report);

    if (format == FORMAT_TABLE && (unseen || warnings.count))
        putchar('\n');
    for (size_t i = 0; i < warnings.count + !!unseen; i++) {
        const char *sentence = i < warnings.count ? warnings.sentences[i] : unseen;

        if (format == FORMAT_TABLE)
            terminal_say(STYLE_YELLOW, "%s", sentence);
        else
            message_warn("%s", sentence);
    }
}
