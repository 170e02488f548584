/* cli/html/report.js describes the JSON. */
#include "cli/export/html.h"

#include "cli/base/names.h"
#include "cli/export/stacks.h"
#include "cli/output/json.h"
#include "cli/output/report.h"
#include "cli/output/warnings.h"

#include <stdlib.h>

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

static void put_summary(struct json *json, const struct summary *summary, enum view_by by)
{
    struct record record = {0};

    record_text(&record, "version", TTRACE_VERSION);
    record_text(&record, "by", view_by_name(by));
    record_count(&record, "left_out_ns", summary->left_out.self_ns);
    record_count(&record, "thread_ns", summary->threads.self_ns);
    record_count(&record, "thread_count", summary->thread_count);
    record_count(&record, "process_count", summary->process_count);
    json_fields(json, &record);
}

static void put_notes(struct json *json, const struct breakdown *breakdown)
{
    struct warnings warnings = warnings_of(&breakdown->summary, TIME_WALL);
    struct advice advice = overhead_advise(&breakdown->overhead, breakdown->summary.traced.self_ns);

    json_open_array(json, "notes");
    for (size_t i = 0; i < warnings.count; i++)
        json_text(json, warnings.sentences[i]);
    if (advice.scope_count)
        json_text(json, report_cost_sentence(&advice));
    json_close_array(json);
    advice_free(&advice);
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

/* The times that the traces tell apart, and the one that the page opens on. */
static void put_times(struct json *json, const struct figures *whole)
{
    static const char *const names[TIME_KINDS] = {"wall", "cpu", "wait"};
    bool has_cpu = whole->cpu_ns != PROFILE_UNKNOWN && whole->self_ns;
    bool waits_much = has_cpu && whole->self_ns - whole->cpu_ns > whole->self_ns / 4;
    struct record record = {0};

    record_text(&record, "time", names[waits_much ? TIME_CPU : TIME_WALL]);
    json_fields(json, &record);
    json_texts(json, "times", names, has_cpu ? TIME_KINDS : 1);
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
        } else {
            record_name(&record, figures, row->name);
            record_name(&record, figures, row->host);
        }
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
    tallies_write(json, "paths", &figures->tables[PAGE_PATHS], 6);
    tallies_write(json, "threads", &figures->tables[PAGE_THREADS], 4);
    tallies_write(json, "waits", &figures->tables[PAGE_WAITS], 5);
    tallies_write(json, "details", &figures->tables[PAGE_DETAILS], 3);
    put_rows(json, "functions", figures, &figures->functions);
    put_rows(json, "thread_names", figures, &figures->threads);
    put_rows(json, "process_names", figures, &figures->processes);
    put_rows(json, "detail_names", figures, &figures->details);
    put_stacks(json, figures);
    put_names(json, "names", &figures->names);
    put_names(json, "programs", &figures->programs);
}

void html_write(FILE *stream, struct page_figures *figures, const struct breakdown *breakdown,
                const struct narrowing *narrowing)
{
    fputs((const char *)html_page_start, stream);

    struct json *json = json_begin_compact(write_script_text, stream);
    put_summary(json, &breakdown->summary, page_figures_parts(figures));
    put_times(json, &figures->whole);
    put_notes(json, breakdown);
    put_narrowing(json, narrowing);
    put_figures(json, figures);
    json_end(json);
    fputs((const char *)html_page_end, stream);
}
