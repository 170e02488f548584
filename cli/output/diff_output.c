#include "cli/output/diff_output.h"

#include "cli/analysis/time_choice.h"
#include "cli/base/names.h"
#include "cli/output/columns.h"
#include "cli/output/csv.h"
#include "cli/output/human.h"
#include "cli/output/json.h"
#include "cli/output/terminal.h"
#include "cli/output/warnings.h"

#include <stdio.h>
#include <string.h>

enum {
    NAME,
    BASE,
    NEW,
    CHANGE,
    SIGNIFICANT,
    P_VALUE,
    UNDER,
    FILE_NAME,
    ESTIMATED,
    VERDICT,
    OF_BASE,
    BAR,
    ADJUSTED
};

static struct columns diff_columns(enum view_by by)
{
    /* clang-format off */
    return (struct columns){.view = VIEW_BIT(by), .all = {
        [NAME] =        {"name", 0, 1, {view_by_name(by), by == VIEW_FILE ? COLUMN_PATH : COLUMN_NAME, 0}},
        [BASE] =        {"base_ns", 0, 2, {"base", COLUMN_FIGURE, 4}},
        [NEW] =         {"new_ns", 0, 3, {"new", COLUMN_FIGURE, 5}},
        [CHANGE] =      {"delta_ns", 0, 4, {"change", COLUMN_FIGURE, 0}},
        [SIGNIFICANT] = {.key = "significant"},
        [P_VALUE] =     {.key = "p_value"},
        [UNDER] =       {"under", 0, 9, {"under", COLUMN_LABEL, 3}},
        [FILE_NAME] =   {"file", 0, 10, {"file", COLUMN_PATH, 7}},
        [ESTIMATED] =   {.key = "estimated"},
        [VERDICT] =     {"verdict", 0, 7, {"verdict", COLUMN_LABEL, 1}},
        [OF_BASE] =     {NULL, 0, 5, {"of base", COLUMN_FIGURE, 0}},
        [BAR] =         {NULL, 0, 6, {"", COLUMN_BAR, 6}},
        [ADJUSTED] =    {NULL, 0, 8, {"at equal speed", COLUMN_FIGURE, 2}},
    }};
    /* clang-format on */
}

/* NULL if single runs allow none. */
static const char *verdict_word(const struct change *change)
{
    if (change->verdict == VERDICT_NOISE && !change->is_one_sided)
        return "noise";
    if (!change->ns[SIDE_BASE] != !change->ns[SIDE_NEW])
        return change->ns[SIDE_NEW] ? "appeared" : "vanished";
    if (change->verdict == VERDICT_UNKNOWN)
        return NULL;
    return change->growth_ns > 0 ? "slower" : "faster";
}

static const char *signed_share(const struct comparison *comparison, double ns)
{
    const char *share = diff_share_of_base(comparison, ns);

    return name_printf("%s%s", !strpbrk(share, "123456789") ? "" : ns > 0 ? "+" : "-", share);
}

static void change_values(struct value values[MOST_COLUMNS], const struct comparison *comparison,
                          const struct change *change)
{
    const struct row *row = change->row;
    bool is_noise = change->verdict == VERDICT_NOISE;
    bool is_estimate = row && time_is_estimated(&row->figures, comparison->time);
    const char *plain = row ? STYLE_PLAIN : STYLE_BOLD;
    const char *tone = is_noise ? STYLE_DIM : change->growth_ns > 0 ? STYLE_RED : STYLE_GREEN;
    uint64_t base = change->ns[SIDE_BASE], new = change->ns[SIDE_NEW];
    uint64_t size_ns = larger_of(base, new) - smaller_of(base, new);

    values[NAME] = VALUE(TEXT, .text = row ? row->name : "traced", .style = plain);
    for (enum side side = 0; side < SIDES; side++)
        values[BASE + side] = VALUE(DURATION, .number = change->ns[side], .style = plain,
                                    .is_estimate = is_estimate, .is_hidden = !change->ns[side]);
    values[CHANGE] =
        VALUE(DIFFERENCE, .number = size_ns, .is_negative = (new < base), .style = tone);
    if (change->verdict != VERDICT_UNKNOWN)
        values[SIGNIFICANT] = VALUE(FLAG, .number = !is_noise);
    values[P_VALUE] = VALUE(REAL, .real = change->p_value);
    values[UNDER] =
        VALUE(TEXT, .text = change->under, .is_hidden = is_noise || change->under == NAME_NONE);
    values[FILE_NAME] = VALUE(TEXT, .text = row ? row->file : NULL, .style = STYLE_DIM);
    values[ESTIMATED] = VALUE(FLAG, .number = is_estimate);
    values[VERDICT] = VALUE(TEXT, .text = verdict_word(change), .style = tone);
    values[OF_BASE] =
        VALUE(TEXT, .text = signed_share(comparison, change_ns(change)), .style = tone);
    values[BAR] = VALUE(BAR, .number = size_ns, .style = tone, .is_hidden = !row);
    if (change->is_adjusted)
        values[ADJUSTED] =
            VALUE(TEXT, .text = signed_share(comparison, change->growth_ns), .style = tone);
}

struct layout {
    struct columns columns;
    struct table table;
    size_t hidden_count; /* of the rows since the last line */
    bool has_estimates, has_adjusted;
};

static void add_change(struct layout *layout, const struct comparison *comparison,
                       const struct change *change)
{
    struct value values[MOST_COLUMNS] = {0};

    if (layout->hidden_count) {
        values[NAME] =
            VALUE(TEXT, .text = name_printf("(%s more)", human_count(layout->hidden_count).text),
                  .style = STYLE_DIM);
        columns_add_line(&layout->columns, &layout->table, values);
        layout->hidden_count = 0;
    }
    change_values(values, comparison, change);
    columns_add_line(&layout->columns, &layout->table, values);
    layout->has_estimates |= values[ESTIMATED].number;
    layout->has_adjusted |= change->is_adjusted;
}

/* Where not all rows are shown, those in the middle go: they changed least. The one that the
 * headline names stays. */
static void add_changes(struct layout *layout, const struct comparison *comparison)
{
    const struct change *culprit = comparison_culprit(comparison, 0);
    size_t shown = terminal_rows_shown(comparison->count), tail = shown / 4;

    for (size_t i = 0; i < comparison->count; i++) {
        if (i < shown - tail || i >= comparison->count - tail || &comparison->changes[i] == culprit)
            add_change(layout, comparison, &comparison->changes[i]);
        else
            layout->hidden_count++;
    }
    add_change(layout, comparison, &comparison->whole);
}

static void print_table(const struct comparison *comparison, const struct summary *summary)
{
    struct layout layout = {.columns = diff_columns(comparison->by)};

    layout.table = columns_table(&layout.columns);
    add_changes(&layout, comparison);
    terminal_say(STYLE_BOLD, "%s", diff_headline(comparison));
    putchar('\n');
    table_print(&layout.table);
    putchar('\n');
    if (layout.has_estimates)
        terminal_say(STYLE_DIM, "%s", warnings_estimate_note(summary));
    if (comparison->run_counts[SIDE_BASE] > 1 || comparison->run_counts[SIDE_NEW] > 1)
        terminal_say(STYLE_DIM, "Times are the means of %zu and %zu runs.",
                     comparison->run_counts[SIDE_BASE], comparison->run_counts[SIDE_NEW]);
    if (layout.has_adjusted)
        terminal_say(
            STYLE_DIM,
            "Whole runs differ in speed. \"At equal speed\" is a change with that taken out.");
}

static struct record change_record(const struct columns *columns,
                                   const struct comparison *comparison, const struct change *change)
{
    struct value values[MOST_COLUMNS] = {0};

    change_values(values, comparison, change);
    return columns_record(columns, values);
}

static void print_csv(const struct comparison *comparison)
{
    struct columns columns = diff_columns(comparison->by);
    struct record record = change_record(&columns, comparison, &comparison->whole);

    csv_print_keys(&record);
    for (size_t i = 0; i < comparison->count; i++) {
        record = change_record(&columns, comparison, &comparison->changes[i]);
        csv_print_values(&record);
    }
}

static void json_head(struct json *json, const struct diff *diff)
{
    const struct comparison *comparison = &diff->comparison;
    const struct summary *base = &diff->summaries[SIDE_BASE], *new = &diff->summaries[SIDE_NEW];
    struct columns of_whole = diff_columns(comparison->by);
    struct record record = {0};

    record_text(&record, "by", view_by_name(comparison->by));
    record_text(&record, "time", time_name(comparison->time));
    record_count(&record, "base_runs", comparison->run_counts[SIDE_BASE]);
    record_count(&record, "new_runs", comparison->run_counts[SIDE_NEW]);
    record_flag(&record, "complete", summary_complete(base) && summary_complete(new));
    record_count(&record, "lost_events",
                 add_known(summary_lost_events(base), summary_lost_events(new)));
    json_fields(json, &record);

    of_whole.all[NAME].key = of_whole.all[UNDER].key = NULL;
    of_whole.all[FILE_NAME].key = of_whole.all[ESTIMATED].key = NULL;
    record = change_record(&of_whole, comparison, &comparison->whole);
    json_fields(json, &record);
}

static void print_json(const struct diff *diff)
{
    const struct comparison *comparison = &diff->comparison;
    struct columns columns = diff_columns(comparison->by);
    struct json *json = json_begin();
    struct record record = {0};

    json_head(json, diff);
    if (diff->gate.is_set) {
        record_real(&record, "percent", diff->gate.percent);
        record_flag(&record, "failed", comparison_culprit(comparison, diff->gate.percent));
        json_record(json, "gate", &record);
    }
    json_open_array(json, "rows");
    for (size_t i = 0; i < comparison->count; i++) {
        record = change_record(&columns, comparison, &comparison->changes[i]);
        json_record(json, NULL, &record);
    }
    json_close_array(json);
    json_end(json);
}

void diff_print(const struct diff *diff, enum format format)
{
    if (format == FORMAT_JSON)
        print_json(diff);
    else if (format == FORMAT_CSV)
        print_csv(&diff->comparison);
    else
        print_table(&diff->comparison, &diff->summaries[SIDE_NEW]);
    fflush(stdout);
    diff_say_notes(diff, format);
}
