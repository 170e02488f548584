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
    record_count(&record, "traced_ns", summary->traced_ns);
    record_count(&record, "left_out_ns", summary->left_out_ns);
    record_count(&record, "thread_ns", summary->thread_ns);
    record_count(&record, "thread_count", summary->thread_count);
    record_count(&record, "process_count", summary->process_count);
    json_fields(json, &record);
}

static void put_notes(struct json *json, const struct breakdown *breakdown)
{
    struct warnings warnings = warnings_of(&breakdown->summary);
    struct advice advice = overhead_advise(&breakdown->overhead, breakdown->summary.traced_ns);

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
    json_open_array(json, "narrowing");
    if (narrowing->under)
        json_text(json, name_printf("under %s", narrowing->under));
    for (size_t i = 0; i < narrowing->ignored_count; i++)
        json_text(json, name_printf("ignoring %s", narrowing->ignored[i]));
    if (narrowing->categories)
        json_text(json, "regrouped by a filter");
    if (narrowing->since)
        json_text(json, name_printf("since %s", narrowing->since));
    json_close_array(json);
}

/* The long lists have arrays for items, and indices for names: reading the file is most of what
 * opening a large report costs. */
struct lists {
    struct json *json;
    struct key_set names;
};

static void record_name(struct lists *lists, struct record *record, const char *key,
                        const char *name)
{
    record_count(record, key, key_set_add(&lists->names, &(struct key){.names = {name}}));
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

static void put_slices(struct lists *lists, const char *key, const struct slices *slices)
{
    json_open_array(lists->json, key);
    for (size_t i = 0; i < key_set_count(&slices->keys); i++) {
        const struct slice *slice = &slices->slices[i];
        struct record record = {0};

        record_name(lists, &record, "part", slice->part);
        record_name(lists, &record, "name", slice->name);
        record_name(lists, &record, "place", slice->place);
        record_count(&record, "id", slice->id);
        record_count(&record, "self_ns", slice->self_ns);
        record_flag(&record, "estimated", slice->estimated);
        json_values(lists->json, &record);
    }
    json_close_array(lists->json);
}

static struct record site_record(struct lists *lists, const char *name, const char *category,
                                 const char *file, uint32_t line)
{
    struct record record = {0};

    record_name(lists, &record, "name", name);
    record_name(lists, &record, "category", category ? category : NAME_NONE);
    record_name(lists, &record, "file", file == NAME_NONE ? NULL : file);
    record_count(&record, "line", line);
    return record;
}

static void put_rows(struct lists *lists, const struct view *functions)
{
    struct row_list list = view_rows(functions);

    json_open_array(lists->json, "rows");
    for (size_t i = 0; i < list.count; i++) {
        const struct row *row = &list.rows[i];
        struct record record = site_record(lists, row->name, row->category, row->file, row->line);

        record_count(&record, "calls", row->calls);
        record_count(&record, "self_ns", row->self_ns);
        record_flag(&record, "estimated", row->estimated);
        record_count(&record, "total_ns", row->total_ns);
        json_values(lists->json, &record);
    }
    json_close_array(lists->json);
    free(list.rows);
}

static void put_stacks(struct lists *lists, const struct call_paths *paths)
{
    struct stack_list list = stacks_of(paths, 0);

    json_open_array(lists->json, "stacks");
    for (size_t i = 0; i < list.count; i++) {
        const struct stack *stack = &list.stacks[i];
        struct record record =
            site_record(lists, stack->name, stack->category, stack->file, stack->line);

        record_count(&record, "calls", stack->calls);
        record_count(&record, "self_ns", stack->self_ns);
        record_flag(&record, "estimated", stack->estimated);
        record_flag(&record, "sampled", stack->kind != STACK_TIMED);
        record_count(&record, "parent",
                     stack->parent == STACK_NO_PARENT ? PROFILE_UNKNOWN : stack->parent);
        json_values(lists->json, &record);
    }
    json_close_array(lists->json);
    free(list.stacks);
}

static void put_lists(struct json *json, const struct call_paths *paths,
                      const struct view *functions, const struct parts *parts)
{
    static const char *const keys[SLICINGS] = {
        [SLICE_WHOLE] = "parts",    [SLICE_FUNCTION] = "members",  [SLICE_PAYER] = "payers",
        [SLICE_THREAD] = "threads", [SLICE_PROCESS] = "processes",
    };
    struct lists lists = {.json = json};

    for (enum slicing slicing = 0; slicing < SLICINGS; slicing++)
        put_slices(&lists, keys[slicing], parts_slices(parts, slicing));
    put_rows(&lists, functions);
    put_stacks(&lists, paths);
    put_names(json, "names", &lists.names);
    key_set_free(&lists.names);
}

void html_write(FILE *stream, const struct call_paths *paths, const struct breakdown *functions,
                const struct parts *parts, const struct narrowing *narrowing)
{
    fputs((const char *)html_page_start, stream);

    struct json *json = json_begin_compact(write_script_text, stream);
    put_summary(json, &functions->summary, parts_kind(parts));
    put_notes(json, functions);
    put_narrowing(json, narrowing);
    put_names(json, "programs", &parts->programs);
    put_lists(json, paths, &functions->view, parts);
    json_end(json);
    fputs((const char *)html_page_end, stream);
}
