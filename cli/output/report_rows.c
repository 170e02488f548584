#include "cli/output/report_rows.h"

#include "cli/base/allocate.h"
#include "cli/base/names.h"
#include "cli/output/human.h"
#include "cli/output/precision.h"
#include "cli/output/report_columns.h"
#include "cli/output/terminal.h"

#include <math.h>
#include <stdlib.h>
#include <sys/param.h>

enum { MOST_PARTS = 3 };

/* A table in the making, and what its rows have in common. */
struct layout {
    const struct report *report;
    const struct row_list *list;
    bool is_apart; /* it is the waiting below the report's own list, and is kept short */
    struct precision precision;
    bool has_categories, hosts_differ, names_repeat;
    struct columns columns;
    struct table table;
};

size_t report_rows_count(const struct report *report, const struct row_list *list)
{
    bool has_idle_rows = list == &report->list && report->imbalance.count;
    size_t count = list->count;

    /* An interval has its waiting beside it. */
    if (report->by == VIEW_INTERVAL)
        return list == &report->list ? count : 0;
    while (list->time != TIME_WALL && !has_idle_rows && count && !row_list_ns(list, count - 1))
        count--;
    return count;
}

static void survey_rows(struct layout *layout, size_t count)
{
    const struct row *rows = layout->list->rows;
    struct key_set names = {0};

    for (size_t i = 0; i < count; i++) {
        for (size_t j = 0; j < rows[i].categories.count; j++)
            layout->has_categories |= rows[i].categories.parts[j].name != NAME_NONE;
        layout->hosts_differ |= rows[i].host != rows[0].host;
        key_set_add(&names, &(struct key){.names = {rows[i].name}});
    }
    layout->names_repeat = key_set_count(&names) < count;
    key_set_free(&names);
}

/* As in "futex 97%, read 3%"; NULL if there is nothing to say. */
static const char *parts_text(struct row_parts parts, uint64_t whole_ns, enum time_kind time)
{
    const char *text = NULL;

    for (size_t i = 0; whole_ns && i < MIN(parts.count, MOST_PARTS); i++) {
        double percent =
            100 * (double)figures_time(&parts.parts[i].figures, time) / (double)whole_ns;

        if (lround(percent) > 0)
            text = name_printf("%s%s%s %ld%%", text ? text : "", text ? ", " : "",
                               parts.parts[i].name, lround(percent));
    }
    return text;
}

static void add_row(struct layout *layout, const struct row *row, unsigned share)
{
    const struct report *report = layout->report;
    enum time_kind time = layout->list->time;
    uint64_t ns = figures_time(&row->figures, time);
    double ratio = layout->is_apart ? NAN : imbalance_ratio(&report->imbalance, row);
    struct value values[MOST_COLUMNS] = {0};

    report_values(values, row, report->by, time);
    values[REPORT_HOST].is_hidden = !layout->hosts_differ;
    values[REPORT_CATEGORY].is_hidden |= !layout->has_categories || layout->is_apart;
    values[REPORT_CALLS].is_hidden = layout->is_apart || view_splits_nodes(report->by);
    values[REPORT_TOTAL].is_hidden |= layout->is_apart;
    values[REPORT_MARGIN].is_hidden =
        layout->precision.grade == PRECISION_GOOD || !values[REPORT_MARGIN].number;
    if (layout->precision.grade != PRECISION_NONE) {
        values[REPORT_SHARE] = VALUE(SHARE, .number = share);
        values[REPORT_BAR] =
            VALUE(BAR, .number = ns, .style = STYLE_CYAN, .is_hidden = layout->is_apart);
    }
    if (report->by == VIEW_INTERVAL && report->waiting.count)
        values[REPORT_WAITING] = VALUE(DURATION, .number = figures_time(&row->figures, TIME_WAIT),
                                       .is_estimate = time_is_estimated(&row->figures, TIME_WAIT));
    if (!isnan(ratio))
        values[REPORT_OF_MEAN] = VALUE(TEXT, .text = name_printf("%.2fx", ratio));
    if (view_splits_nodes(report->by) && layout->has_categories)
        values[REPORT_PARTS] = VALUE(TEXT, .text = parts_text(row->categories, ns, time));
    else if (time == TIME_WAIT)
        values[REPORT_PARTS] = VALUE(TEXT, .text = parts_text(row->waits, ns, time));
    if (row->file && (!layout->is_apart || layout->names_repeat))
        values[REPORT_PLACE] =
            VALUE(TEXT, .style = STYLE_DIM,
                  .text = row->line ? name_printf("%s:%u", row->file, row->line) : row->file);
    columns_add_line(&layout->columns, &layout->table, values);
}

/* `share` may be PROFILE_UNKNOWN. */
static void add_sum(struct layout *layout, const char *style, const char *name, uint64_t ns,
                    uint64_t share)
{
    struct value values[MOST_COLUMNS] = {
        [REPORT_NAME] = VALUE(TEXT, .text = name, .style = style),
        [REPORT_SELF] = VALUE(DURATION, .number = ns, .style = style),
        [REPORT_SHARE] = VALUE(SHARE, .number = share, .style = style,
                               .is_hidden = layout->precision.grade == PRECISION_NONE),
    };

    if (ns != PROFILE_UNKNOWN)
        columns_add_line(&layout->columns, &layout->table, values);
}

/* The rows that are not shown make one line, so that the shares still add up. They are the last
 * ones, but of intervals the earliest. */
static void add_rows(struct layout *layout, size_t shown)
{
    const struct row_list *list = layout->list;
    size_t count = report_rows_count(layout->report, list);
    size_t first = layout->report->by == VIEW_INTERVAL ? count - shown : 0;
    uint64_t *parts = allocate(shown + 1, sizeof *parts);

    for (size_t i = 0; i < count; i++)
        parts[i < first ? shown : MIN(i - first, shown)] += row_list_ns(list, i);

    unsigned *shares = shares_of(parts, shown + 1);
    if (first)
        add_sum(layout, STYLE_DIM, name_printf("(%zu earlier)", first), parts[shown],
                shares[shown]);
    for (size_t i = 0; i < shown; i++)
        add_row(layout, &list->rows[first + i], shares[i]);
    if (first + shown < count)
        add_sum(layout, STYLE_DIM, name_printf("(%s more)", human_count(count - shown).text),
                parts[shown], shares[shown]);
    free(shares);
    free(parts);
}

static void add_sums(struct layout *layout)
{
    const struct report *report = layout->report;
    const struct summary *summary = report->summary;
    enum time_kind time = layout->list->time;
    uint64_t ns = figures_time(&layout->list->sum, time);

    add_sum(layout, STYLE_BOLD, report->subject.name ? "all" : "traced", ns,
            ns ? SHARE_WHOLE : PROFILE_UNKNOWN);
    if (report->subject.name)
        return;
    if (summary->left_out.self_ns)
        add_sum(layout, STYLE_DIM, "left out", figures_time(&summary->left_out, time),
                PROFILE_UNKNOWN);
    if (!summary_is_from_perf(summary))
        add_sum(layout, STYLE_DIM, "untraced", figures_time(&summary->untraced, time),
                PROFILE_UNKNOWN);
}

size_t report_rows_print(const struct report *report, const struct row_list *list, size_t shown,
                         table_painter *painter, size_t first_line)
{
    struct layout layout = {.report = report,
                            .list = list,
                            .is_apart = list == &report->waiting,
                            .precision = precision_of(list, report->by, report->summary),
                            .columns = report_columns(report->by, list->time)};
    struct output_column *columns = layout.columns.all;

    survey_rows(&layout, report->by == VIEW_INTERVAL ? list->count : shown);
    if (report->subject.name && !view_splits_nodes(report->by))
        columns[REPORT_NAME].in_table.title = name_printf("calling %s", view_by_name(report->by));
    if (layout.names_repeat)
        columns[REPORT_PLACE].in_table.dispensable = columns[REPORT_CALLS].in_table.dispensable + 1;
    layout.table = columns_table(&layout.columns);
    layout.table.painter = painter;
    layout.table.first_line = first_line;
    add_rows(&layout, shown);
    if (!layout.is_apart)
        add_sums(&layout);
    table_print(&layout.table);
    return 1 + layout.table.line_count;
}

const char *report_waiting_sentence(const struct report *report)
{
    const struct figures *sum = &report->waiting.sum;
    uint64_t ns = figures_time(sum, TIME_WAIT);
    struct rows waits = {0};

    for (const struct row_part *part = report->waiting.waits; part->row != NO_ROW; part++)
        rows_add_part(&waits, rows_find_name(&waits, part->name), NAME_NONE, &part->figures);

    struct row_list list = rows_sorted(&waits, TIME_WAIT);
    const char **names = allocate(list.count, sizeof *names);
    for (size_t i = 0; i < list.count; i++)
        names[i] =
            name_printf("%s %s", list.rows[i].name, human_duration(row_list_ns(&list, i)).text);

    const char *sentence = name_printf(
        "Waiting is %s more, %s of %s time%s%s.", human_duration(ns).text,
        human_share(share_of(ns, sum->self_ns)).text, report->subject.name ? "its" : "the traced",
        list.count ? ": " : "", name_list(names, list.count, " and "));
    free(names);
    row_list_free(&list);
    rows_free(&waits);
    return sentence;
}
