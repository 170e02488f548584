/* A report, or a list of callers, for people to read. */
#include "cli/output/report.h"

#include "cli/base/allocate.h"
#include "cli/base/names.h"
#include "cli/output/human.h"
#include "cli/output/table.h"
#include "cli/output/terminal.h"
#include "cli/output/warnings.h"

#include <stdio.h>
#include <stdlib.h>
#include <sys/param.h>

enum { NAME, RANK, HOST, SELF, SHARE, BAR, OF_MEAN, CALLS, TOTAL, CATEGORY, FILE_NAME, COLUMNS };

/* What the rows that are shown have in common. */
struct survey {
    bool has_categories, has_estimates, hosts_differ, names_repeat;
};

static struct survey survey_rows(const struct row *rows, size_t count)
{
    struct survey survey = {0};
    struct key_set names = {0};

    for (size_t i = 0; i < count; i++) {
        survey.has_categories |= rows[i].category && rows[i].category != NAME_NONE;
        survey.has_estimates |= rows[i].estimated;
        survey.hosts_differ |= rows[i].host != rows[0].host;
        key_set_add(&names, &(struct key){.names = {rows[i].name}});
    }
    survey.names_repeat = key_set_count(&names) < count;
    key_set_free(&names);
    return survey;
}

static const char *counted(uint64_t count, const char *one, const char *many)
{
    return name_printf("%s %s", human_count(count).text, count == 1 ? one : many);
}

static void print_title(const struct report *report)
{
    const struct summary *summary = report->summary;
    const char *scale = counted(summary->thread_count, "thread", "threads");

    if (report->subject) {
        terminal_say(STYLE_PLAIN, "Who pays for the %s %s, %s of the traced time",
                     view_by_name(report->subject_kind), report->subject,
                     human_share(share_of(report->list.self_ns, summary->traced_ns)).text);
        return;
    }
    if (summary->process_count > 1)
        scale =
            name_printf("%s, %s", counted(summary->process_count, "process", "processes"), scale);
    if (report->run_count > 1)
        scale = name_printf("the sum of %zu runs, %s", report->run_count, scale);
    terminal_say(STYLE_PLAIN, "Self time%s%s: %s", summary->program ? " of " : "",
                 summary->program ? summary->program : "", scale);
}

static void add_time(struct table *table, const char *style, const char *name, uint64_t ns,
                     bool estimated)
{
    table_add_line(table);
    table_set(table, NAME, style, "%s", name);
    table_set(table, SELF, style, "%s%s", estimated ? "~" : "", human_duration(ns).text);
}

static void add_row(struct table *table, const struct report *report, const struct survey *survey,
                    const struct row *row, unsigned share)
{
    const struct imbalance *imbalance = &report->imbalance;

    add_time(table, STYLE_PLAIN, row->name, row->self_ns, row->estimated);
    table_set(table, SHARE, STYLE_PLAIN, "%s", human_share(share).text);
    table_set_bar(table, BAR, STYLE_CYAN, row->self_ns);
    table_set(table, CALLS, STYLE_PLAIN, "%s", human_count(row->calls).text);
    if (row->total_ns != PROFILE_UNKNOWN && report->by != VIEW_THREAD && report->by != VIEW_PROCESS)
        table_set(table, TOTAL, STYLE_PLAIN, "%s", human_duration(row->total_ns).text);
    if (row->rank >= 0)
        table_set(table, RANK, STYLE_PLAIN, "%d", row->rank);
    if (row->host && survey->hosts_differ)
        table_set(table, HOST, STYLE_PLAIN, "%s", row->host);
    if (imbalance->count && imbalance_covers(imbalance, row))
        table_set(table, OF_MEAN, STYLE_PLAIN, "%.2fx", (double)row->self_ns / imbalance->mean_ns);
    if (row->category && survey->has_categories)
        table_set(table, CATEGORY, STYLE_DIM, "%s", row->category);
    if (row->file)
        table_set(table, FILE_NAME, STYLE_DIM, row->line ? "%s:%u" : "%s", row->file, row->line);
}

/* The rows after the first `shown` make one line, so that the shares still add up. */
static void add_rows(struct table *table, const struct report *report, const struct survey *survey,
                     size_t shown)
{
    const struct row_list *list = &report->list;
    uint64_t *parts = allocate(shown + 1, sizeof *parts);

    for (size_t i = 0; i < list->count; i++)
        parts[MIN(i, shown)] += list->rows[i].self_ns;

    unsigned *shares = shares_of(parts, shown + 1);
    for (size_t i = 0; i < shown; i++)
        add_row(table, report, survey, &list->rows[i], shares[i]);
    if (shown < list->count) {
        add_time(table, STYLE_DIM, name_printf("(%s more)", human_count(list->count - shown).text),
                 parts[shown], false);
        table_set(table, SHARE, STYLE_DIM, "%s", human_share(shares[shown]).text);
    }
    free(shares);
    free(parts);
}

static void add_sums(struct table *table, const struct report *report)
{
    const struct summary *summary = report->summary;
    uint64_t inside = summary->traced_ns + summary->left_out_ns;

    add_time(table, STYLE_BOLD, report->subject ? "all" : "traced", report->list.self_ns, false);
    if (report->list.self_ns)
        table_set(table, SHARE, STYLE_BOLD, "%s", human_share(SHARE_WHOLE).text);
    if (report->subject)
        return;
    if (summary->left_out_ns)
        add_time(table, STYLE_DIM, "left out", summary->left_out_ns, false);
    add_time(table, STYLE_DIM, "untraced", summary->thread_ns - MIN(summary->thread_ns, inside),
             false);
}

static void print_rows(const struct report *report, const struct survey *survey, size_t shown,
                       table_painter *painter)
{
    const struct column columns[COLUMNS] = {
        [NAME] = {report->subject ? name_printf("calling %s", view_by_name(report->by))
                                  : view_by_name(report->by),
                  report->by == VIEW_FILE ? COLUMN_PATH : COLUMN_NAME, 0},
        [RANK] = {"rank", COLUMN_FIGURE, 1},
        [HOST] = {"host", COLUMN_LABEL, 2},
        [SELF] = {"self", COLUMN_FIGURE, 0},
        [SHARE] = {"share", COLUMN_FIGURE, 0},
        [BAR] = {"", COLUMN_BAR, 4},
        [OF_MEAN] = {"of mean", COLUMN_FIGURE, 3},
        [CALLS] = {"calls", COLUMN_FIGURE, 5},
        [TOTAL] = {"total", COLUMN_FIGURE, 7},
        [CATEGORY] = {"category", COLUMN_LABEL, 8},
        [FILE_NAME] = {"file", COLUMN_PATH, survey->names_repeat ? 6 : 9},
    };
    struct table table = {.columns = columns,
                          .column_count = COLUMNS,
                          .full_bar = shown ? report->list.rows[0].self_ns : 0,
                          .painter = painter};

    add_rows(&table, report, survey, shown);
    add_sums(&table, report);
    table_print(&table);
}

static void print_advice(const struct report *report)
{
    putchar('\n');
    terminal_say(STYLE_YELLOW, "%s", report_cost_sentence(&report->advice));
    if (report->filter.count)
        terminal_say(STYLE_PLAIN, REPORT_FILTER_SENTENCE);
    for (size_t i = 0; i < report->filter.count; i++)
        printf("  %s\n", report->filter.lines[i]);
}

static void print_notes(const struct report *report, bool has_estimates, bool has_more)
{
    struct warnings warnings = warnings_of(report->summary);
    bool is_empty = !report->summary->traced_ns && !report->summary->left_out_ns;

    if (has_estimates || has_more || is_empty || report->imbalance.count || warnings.count)
        putchar('\n');
    if (has_estimates)
        terminal_say(STYLE_DIM, "~ estimated from samples");
    if (has_more)
        terminal_say(STYLE_DIM, "To see every row, pipe this into a pager.");
    if (is_empty && report->summary->is_window)
        terminal_say(STYLE_PLAIN, "No traced code ran in this window of time.");
    else if (is_empty)
        terminal_say(STYLE_PLAIN, "No traced code ran: only functions that are annotated, or that "
                                  "a filter chose, are traced.");
    if (report->imbalance.count)
        terminal_say(STYLE_PLAIN, "%s", report_imbalance_sentence(&report->imbalance));
    for (size_t i = 0; i < warnings.count; i++)
        terminal_say(STYLE_YELLOW, "%s", warnings.sentences[i]);
    if (report->advice.scope_count)
        print_advice(report);
}

void report_print_table(const struct report *report)
{
    size_t shown = terminal_rows_shown(report->list.count);
    struct survey survey = survey_rows(report->list.rows, shown);

    print_title(report);
    putchar('\n');
    print_rows(report, &survey, shown, NULL);
    print_notes(report, survey.has_estimates, shown < report->list.count);
}

void report_paint_rows(const struct report *report, size_t shown, table_painter *painter)
{
    struct survey survey = survey_rows(report->list.rows, shown);

    print_rows(report, &survey, shown, painter);
}
