#include "cli/output/report_columns.h"

#include "cli/analysis/time_choice.h"
#include "cli/base/names.h"
#include "cli/output/terminal.h"

#define TASK_VIEWS (VIEW_BIT(VIEW_THREAD) | VIEW_BIT(VIEW_PROCESS))

struct columns report_columns(enum view_by by, enum time_kind time)
{
    static const char *const self_titles[TIME_KINDS] = {"self", "cpu", "waiting"};

    /* clang-format off */
    return (struct columns){.view = VIEW_BIT(by), .all = {
        [REPORT_NAME] =      {"name", 0, 1, {view_by_name(by), by == VIEW_FILE ? COLUMN_PATH : COLUMN_NAME, 0}},
        [REPORT_CATEGORY] =  {"category", 0, 13, {"category", COLUMN_LABEL, 10}},
        [REPORT_FILE] =      {.key = "file"},
        [REPORT_LINE] =      {.key = "line"},
        [REPORT_CALLS] =     {"calls", 0, 11, {"calls", COLUMN_FIGURE, 7}},
        [REPORT_SELF] =      {"self_ns", 0, 4, {self_titles[time], COLUMN_FIGURE, 0}},
        [REPORT_TOTAL] =     {"total_ns", 0, 12, {"total", COLUMN_FIGURE, 9}},
        [REPORT_ESTIMATED] = {.key = "estimated"},
        [REPORT_HOST] =      {"host", TASK_VIEWS, 3, {"host", COLUMN_LABEL, 2}},
        [REPORT_RANK] =      {"rank", TASK_VIEWS, 2, {"rank", COLUMN_FIGURE, 1}},
        [REPORT_SCOPE] =     {.key = "scope", .views = VIEW_BIT(VIEW_DETAIL)},
        [REPORT_DETAIL] =    {.key = "detail", .views = VIEW_BIT(VIEW_DETAIL)},
        [REPORT_CPU] =       {.key = "cpu_ns"},
        [REPORT_MARGIN] =    {"margin_ns", 0, 5, {"margin", COLUMN_FIGURE, 3}},
        [REPORT_START] =     {.key = "start_ns", .views = VIEW_BIT(VIEW_INTERVAL)},
        [REPORT_END] =       {.key = "end_ns", .views = VIEW_BIT(VIEW_INTERVAL)},
        [REPORT_SHARE] =     {NULL, 0, 6, {"share", COLUMN_FIGURE, 0}},
        [REPORT_BAR] =       {NULL, 0, 7, {"", COLUMN_BAR, 6}},
        [REPORT_WAITING] =   {NULL, 0, 8, {"waiting", COLUMN_FIGURE, 4}},
        [REPORT_OF_MEAN] =   {NULL, 0, 9, {"of mean", COLUMN_FIGURE, 4}},
        [REPORT_PARTS] =     {NULL, 0, 10, {view_splits_nodes(by) ? "categories" : "in", COLUMN_LIST, 5}},
        [REPORT_PLACE] =     {NULL, 0, 14, {"file", COLUMN_PATH, 11}},
    }};
    /* clang-format on */
}

void report_values(struct value values[MOST_COLUMNS], const struct row *row, enum view_by by,
                   enum time_kind time)
{
    const struct figures *figures = &row->figures;
    bool is_estimate = time_is_estimated(figures, time);

    values[REPORT_NAME] = VALUE(TEXT, .text = row->name);
    values[REPORT_CATEGORY] = VALUE(TEXT, .text = by == VIEW_CATEGORY ? row->name : row->category,
                                    .style = STYLE_DIM, .is_hidden = !row->category);
    values[REPORT_FILE] =
        VALUE(TEXT, .text = by == VIEW_FILE && row->name != NAME_NONE ? row->name : row->file);
    values[REPORT_LINE] = VALUE(COUNT, .number = row->line ? row->line : PROFILE_UNKNOWN);
    values[REPORT_CALLS] = VALUE(COUNT, .number = figures->calls);
    values[REPORT_SELF] =
        VALUE(DURATION, .number = figures_time(figures, time), .is_estimate = is_estimate);
    /* A total without calls is of perf's stacks, or of a window. */
    values[REPORT_TOTAL] = VALUE(
        DURATION, .number = row->total_ns[time],
        .is_estimate = is_estimate && (time != TIME_WALL || figures->calls == PROFILE_UNKNOWN),
        .is_hidden = VIEW_BIT(by) & TASK_VIEWS);
    values[REPORT_ESTIMATED] = VALUE(FLAG, .number = is_estimate);
    values[REPORT_HOST] = VALUE(TEXT, .text = row->host);
    values[REPORT_RANK] =
        VALUE(COUNT, .number = row->rank < 0 ? PROFILE_UNKNOWN : (uint64_t)row->rank);
    values[REPORT_SCOPE] = VALUE(TEXT, .text = row->scope);
    values[REPORT_DETAIL] = VALUE(TEXT, .text = row->detail);
    values[REPORT_CPU] = VALUE(DURATION, .number = cpu_part_ns(figures, time));
    values[REPORT_START] = VALUE(DURATION, .number = row->period.start_ns);
    values[REPORT_END] = VALUE(DURATION, .number = row->period.end_ns);
    values[REPORT_MARGIN] =
        VALUE(DURATION, .number = figures_margin(figures, time), .style = STYLE_DIM);
}
