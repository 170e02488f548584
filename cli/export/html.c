/* cli/html/report.js describes the JSON. */
#include "cli/export/html.h"

#include "cli/base/names.h"
#include "cli/export/stacks.h"
#include "cli/output/json.h"
#include "cli/output/precision.h"
#include "cli/output/report.h"
#include "cli/output/warnings.h"

#include <stdlib.h>

#define MOST_GUESSED_PART 0.9

/* Made from cli/html/ by embed_page.cmake. */
extern const unsigned char html_page_start[], html_page_end[];

/* Inside a script element, "</script" would end it and "<!--" could keep it from ending. */
static void write_script_text(void *stream, const char *text, size_t length)
{
    for (const char *end = text + length; text < end; text++) {
        if (*text == '<')
            fputs("\\u003c", stream);
        else
            putc_unlocked(*text, stream);
    }
}

static void put_summary(struct json *json, const struct breakdown *breakdown, enum view_by by,
                        enum time_kind time)
{
    const struct summary *summary = &breakdown->summary;
    struct record record = {0};

    record_text(&record, "version", TTRACE_VERSION);
    record_text(&record, "by", view_by_name(by));
    record_text(&record, "time", time_name(time));
    record_count(&record, "left_out_ns", summary->left_out.self_ns);
    record_count(&record, "untraced_ns", summary->untraced.self_ns);
    record_count(&record, "run_count", breakdown->run_count);
    record_count(&record, "thread_count", summary->thread_count);
    record_count(&record, "process_count", summary->process_count);
    json_fields(json, &record);
}

/* What the command's table says about that time. */
static void put_notes(struct json *json, const struct breakdown *breakdown, enum time_kind time)
{
    const struct summary *summary = &breakdown->summary;
    struct report report =
        breakdown_report(breakdown, (struct time_choice){true, time}, FORMAT_JSON);
    struct precision precision = precision_of(&report.list, report.by, summary);
    struct warnings warnings = warnings_of(summary, time);
    struct record record = {0};

    json_open_object(json, time_name(time));
    record_flag(&record, "has_too_few_samples", precision.grade == PRECISION_NONE);
    json_fields(json, &record);
    json_open_array(json, "sentences");
    for (size_t i = 0; i < warnings.count; i++)
        json_text(json, warnings.sentences[i]);
    json_text(json, warnings_empty_sentence(summary, time));
    json_text(json, precision.sentence);
    if (report.advice.scope_count)
        json_text(json, report_cost_sentence(&report.advice));
    json_close_array(json);
    json_close_object(json);
    report_free(&report);
}

/* The page offers the times that have notes. With no traced time, one is enough. */
static void put_times(struct json *json, const struct breakdown *breakdown, enum time_kind first)
{
    const struct summary *summary = &breakdown->summary;
    bool has_choice = summary->traced.self_ns && !summary_is_from_perf(summary);

    json_open_object(json, "notes");
    for (enum time_kind time = 0; time < TIME_KINDS; time++) {
        if (time == first || (has_choice && !time_fault(time, summary)))
            put_notes(json, breakdown, time);
    }
    json_close_object(json);
}

/* A chart of time that is nearly all spread evenly would show a steady run, which nothing saw. */
static bool has_times(const struct page_figures *figures)
{
    struct blur sum = {0};

    for (size_t i = 0; i < figures->intervals.count; i++)
        blur_add(&sum, &figures->blurs[i]);
    return sum.ns[TIME_WALL] > 0 &&
           (blur_cause(&sum) == BLUR_SAMPLES || blur_part(&sum) < MOST_GUESSED_PART);
}

static void put_axis(struct json *json, const struct page_figures *figures)
{
    const struct intervals *intervals = &figures->intervals;
    struct record record = {0};

    json_open_object(json, "axis");
    record_count(&record, "start_ns", intervals->start_ns);
    record_count(&record, "end_ns", intervals->end_ns);
    record_count(&record, "step_ns", intervals->step_ns);
    record_count(&record, "count", has_times(figures) ? intervals->count : 0);
    json_fields(json, &record);
    json_open_array(json, "blurs");
    for (size_t i = 0; i < intervals->count; i++) {
        enum blur_cause cause = blur_cause(&figures->blurs[i]);

        record = (struct record){0};
        record_count(&record, "cause", cause);
        record_count(&record, "coarsest_ns", cause ? figures->blurs[i].coarsest_ns[cause] : 0);
        json_values(json, &record);
    }
    json_close_array(json);
    json_close_object(json);
}

static void put_narrowing(struct json *json, const struct narrowing *narrowing)
{
    const char **phrases = narrowing_phrases(narrowing);

    json_open_array(json, "narrowing");
    for (const char **phrase = phrases; *phrase; phrase++)
        json_text(json, *phrase);
    json_close_array(json);
    free(phrases);
}

static void put_names(struct json *json, const char *key, const struct key_set *names)
{
    json_open_array(json, key);
    for (size_t i = 0; i < key_set_count(names); i++) {
        const char *name = key_set_at(names, i)->names[0];

        json_text(json, name ? name : "");
    }
    json_close_array(json);
}

/* The long lists have arrays for items, and indices for names: reading the file is most of what
 * opening a large report costs. */
static void record_name(struct record *record, struct page_figures *figures, const char *name)
{
    record_count(record, "name", page_figures_name(figures, name));
}

static void put_rows(struct json *json, const char *key, struct page_figures *figures,
                     const struct view *view)
{
    json_open_array(json, key);
    for (uint32_t i = 0; i < key_set_count(&view->rows.keys); i++) {
        const struct row *row = rows_at(&view->rows, i);
        struct record record = {0};

        if (view->by == VIEW_DETAIL) {
            record_name(&record, figures, row->scope);
            record_name(&record, figures, row->detail);
        } else if (view->by == VIEW_FUNCTION) {
            record_name(&record, figures, row->name);
            record_name(&record, figures, row->file);
            record_count(&record, "line", row->line);
            record_flag(&record, "has_total", row->total_ns[TIME_WALL] != PROFILE_UNKNOWN);
        } else if (view->by == VIEW_CATEGORY) {
            record_name(&record, figures, row->name);
        } else {
            record_name(&record, figures, row->name);
            record_name(&record, figures, row->host);
            record_count(&record, "thread_count", row->thread_count);
        }
        for (enum time_kind time = 0; time < TIME_KINDS; time++)
            record_count(&record, "variance", row->figures.variance[time]);
        json_values(json, &record);
    }
    json_close_array(json);
}

static uint64_t stack_or_null(uint32_t stack)
{
    return stack == STACK_NO_PARENT ? PROFILE_UNKNOWN : stack;
}

static void put_stacks(struct json *json, struct page_figures *figures)
{
    struct stack_list list = stacks_of(&figures->paths, 0);

    json_open_array(json, "stacks");
    for (const struct stack *stack = list.stacks; stack < list.stacks + list.count; stack++) {
        struct record record = {0};

        record_name(&record, figures, stack->name);
        record_name(&record, figures, stack->file == NAME_NONE ? NULL : stack->file);
        record_count(&record, "line", stack->line);
        record_name(&record, figures, stack->category);
        record_flag(&record, "sampled", stack->kind != STACK_TIMED);
        record_count(&record, "parent", stack_or_null(stack->parent));
        json_values(json, &record);
    }
    json_close_array(json);

    json_open_array(json, "call_paths");
    for (size_t i = 0; i < figures->paths.count; i++) {
        struct record record = {0};

        record_count(&record, "stack", stack_or_null(list.of_paths[i]));
        json_values(json, &record);
    }
    json_close_array(json);
    stacks_free(&list);
}

static void put_figures(struct json *json, struct page_figures *figures)
{
    tallies_write(json, "categories", &figures->tables[PAGE_CATEGORIES], 2);
    tallies_write(json, "paths", &figures->tables[PAGE_PATHS], 6);
    tallies_write(json, "threads", &figures->tables[PAGE_THREADS], 4);
    tallies_write(json, "waits", &figures->tables[PAGE_WAITS], 5);
    tallies_write(json, "details", &figures->tables[PAGE_DETAILS], 3);
    put_rows(json, "category_rows", figures, &figures->categories);
    put_rows(json, "functions", figures, &figures->functions);
    put_rows(json, "thread_names", figures, &figures->threads);
    put_rows(json, "process_names", figures, &figures->processes);
    put_rows(json, "detail_names", figures, &figures->details);
    put_stacks(json, figures);
    put_names(json, "names", &figures->names);
    put_names(json, "programs", &figures->programs);
    json_open_array(json, "latencies");
    if (!figures->is_narrowed)
        page_latency_write(json, &figures->latencies);
    json_close_array(json);
}

void html_write(FILE *stream, struct page_figures *figures, const struct breakdown *breakdown,
                const struct narrowing *narrowing, enum time_kind time)
{
    fputs((const char *)html_page_start, stream);

    struct json *json = json_begin_compact(write_script_text, stream);
    put_summary(json, breakdown, page_figures_parts(figures), time);
    put_times(json, breakdown, time);
    put_axis(json, figures);
    put_narrowing(json, narrowing);
    put_figures(json, figures);
    json_end(json);
    fputs((const char *)html_page_end, stream);
}
