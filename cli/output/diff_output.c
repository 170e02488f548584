#include "cli/output/diff_output.h"

#include "cli/base/message.h"
#include "cli/base/names.h"
#include "cli/output/csv.h"
#include "cli/output/human.h"
#include "cli/output/json.h"
#include "cli/output/table.h"
#include "cli/output/terminal.h"
#include "cli/output/warnings.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

enum { NAME, BASE, NEW, CHANGE, OF_BASE, BAR, VERDICT, UNDER, FILE_NAME, COLUMNS };

static const char *sign(const struct change *change)
{
    return change_ns(change) > 0 ? "+" : change_ns(change) < 0 ? "-" : "";
}

static uint64_t size_ns(const struct change *change)
{
    uint64_t base = change->ns[SIDE_BASE], new = change->ns[SIDE_NEW];

    return new < base ? base - new : new - base;
}

/* The change as the gate sees it: a share of all of BASE. Empty if BASE has no time. */
static const char *share_of_base(const struct change *change, const struct comparison *comparison)
{
    double base = (double)comparison->whole.ns[SIDE_BASE];

    return base > 0 ? name_printf("%.1f%%", 100 * fabs(change_ns(change)) / base) : "";
}

static const char *growth_phrase(const struct change *change, const struct comparison *comparison)
{
    const char *share = share_of_base(change, comparison);
    bool has_caller = change->under && change->under != NAME_NONE;

    return name_printf("%s grew by %s%s%s%s", change->row ? change->row->name : "the traced time",
                       human_duration(size_ns(change)).text,
                       *share ? name_printf(" (%s of the base)", share) : "",
                       has_caller ? ", most under " : "", has_caller ? change->under : "");
}

static const char *gate_sentence(const struct comparison *comparison, const struct gate *gate)
{
    const struct change *culprit = comparison_culprit(comparison, gate->percent);
    const struct change *suspect = comparison_suspect(comparison, gate->percent);

    if (culprit)
        return name_printf("The %g%% gate failed: %s.", gate->percent,
                           growth_phrase(culprit, comparison));
    if (suspect)
        return name_printf("The %g%% gate passed: %s, but the runs vary so much that this could be "
                           "noise. More runs would tell.",
                           gate->percent, growth_phrase(suspect, comparison));
    return name_printf("The %g%% gate passed.", gate->percent);
}

static const char *single_run_sentence(const struct gate *gate)
{
    return name_printf("With a single run on a side the noise is unknown%s. Make several with "
                       "'ttrace run --repeat 5'.",
                       gate->is_set ? ", so the gate goes by size alone" : "");
}

static void say(enum format format, const char *style, const char *sentence)
{
    if (format == FORMAT_TABLE)
        terminal_say(style, "%s", sentence);
    else
        message_warn("%s", sentence);
}

static void print_notes(const struct comparison *comparison, const struct summary summaries[SIDES],
                        const struct gate *gate, enum format format)
{
    for (enum side side = 0; side < SIDES; side++) {
        struct warnings warnings = warnings_of(&summaries[side]);

        for (size_t i = 0; i < warnings.count; i++)
            say(format, STYLE_YELLOW,
                name_printf("In %s: %s", side == SIDE_BASE ? "BASE" : "NEW",
                            warnings.sentences[i]));
    }
    if (comparison->whole.verdict == VERDICT_UNKNOWN && (gate->is_set || format == FORMAT_TABLE))
        say(format, STYLE_PLAIN, single_run_sentence(gate));
    if (gate->is_set)
        say(format, comparison_culprit(comparison, gate->percent) ? STYLE_RED : STYLE_GREEN,
            gate_sentence(comparison, gate));
}

static const char *verdict_word(const struct change *change)
{
    if (change->verdict == VERDICT_NOISE)
        return "noise";
    if (!change->ns[SIDE_BASE] != !change->ns[SIDE_NEW])
        return change->ns[SIDE_NEW] ? "appeared" : "vanished";
    if (change->verdict == VERDICT_UNKNOWN)
        return "";
    return change_ns(change) > 0 ? "slower" : "faster";
}

static void add_change(struct table *table, const struct comparison *comparison,
                       const struct change *change)
{
    const struct row *row = change->row;
    const char *plain = row ? STYLE_PLAIN : STYLE_BOLD, *mark = row && row->estimated ? "~" : "";
    const char *share = share_of_base(change, comparison);
    const char *tone = change->verdict == VERDICT_NOISE ? STYLE_DIM
                       : change_ns(change) > 0          ? STYLE_RED
                                                        : STYLE_GREEN;

    table_add_line(table);
    table_set(table, NAME, plain, "%s", row ? row->name : "traced");
    for (enum side side = 0; side < SIDES; side++) {
        if (change->ns[side])
            table_set(table, BASE + side, plain, "%s%s", mark,
                      human_duration(change->ns[side]).text);
    }
    table_set(table, CHANGE, tone, "%s%s", sign(change), human_duration(size_ns(change)).text);
    table_set(table, OF_BASE, tone, "%s%s", strpbrk(share, "123456789") ? sign(change) : "", share);
    table_set(table, VERDICT, tone, "%s", verdict_word(change));
    if (row)
        table_set_bar(table, BAR, tone, size_ns(change));
    if (change->under && change->under != NAME_NONE && change->verdict != VERDICT_NOISE)
        table_set(table, UNDER, plain, "%s", change->under);
    if (row && row->file)
        table_set(table, FILE_NAME, STYLE_DIM, "%s", row->file);
}

/* Where not all rows are shown, those in the middle go: they changed least. Returns whether any
 * that is shown is an estimate. */
static bool add_changes(struct table *table, const struct comparison *comparison)
{
    size_t shown = terminal_rows_shown(comparison->count), hidden = comparison->count - shown;
    size_t head = shown - shown / 4;
    bool has_estimates = false;

    for (size_t i = 0; i < shown; i++) {
        const struct change *change = &comparison->changes[i < head ? i : i + hidden];

        if (i == head && hidden) {
            table_add_line(table);
            table_set(table, NAME, STYLE_DIM, "(%s more)", human_count(hidden).text);
        }
        add_change(table, comparison, change);
        has_estimates |= change->row->estimated;
        if (size_ns(change) > table->full_bar)
            table->full_bar = size_ns(change);
    }
    return has_estimates;
}

static void print_table(const struct comparison *comparison)
{
    const struct change *culprit = comparison_culprit(comparison, 0);
    const struct column columns[COLUMNS] = {
        [NAME] = {view_by_name(comparison->by),
                  comparison->by == VIEW_FILE ? COLUMN_PATH : COLUMN_NAME, 0},
        [BASE] = {"base", COLUMN_FIGURE, 3},
        [NEW] = {"new", COLUMN_FIGURE, 4},
        [CHANGE] = {"change", COLUMN_FIGURE, 0},
        [OF_BASE] = {"of base", COLUMN_FIGURE, 0},
        [BAR] = {"", COLUMN_BAR, 5},
        [VERDICT] = {"verdict", COLUMN_LABEL, 1},
        [UNDER] = {"under", COLUMN_LABEL, 2},
        [FILE_NAME] = {"file", COLUMN_PATH, 6},
    };
    struct table table = {.columns = columns, .column_count = COLUMNS};
    bool has_estimates = add_changes(&table, comparison);
    bool has_noise = comparison->whole.verdict != VERDICT_UNKNOWN;

    if (culprit)
        terminal_say(STYLE_BOLD, "%s.", growth_phrase(culprit, comparison));
    else
        terminal_say(STYLE_BOLD, "Nothing grew%s.", has_noise ? " beyond noise" : "");
    putchar('\n');
    add_change(&table, comparison, &comparison->whole);
    table_print(&table);
    putchar('\n');
    if (has_estimates)
        terminal_say(STYLE_DIM, "~ estimated from samples");
    if (comparison->run_counts[SIDE_BASE] > 1 || comparison->run_counts[SIDE_NEW] > 1)
        terminal_say(STYLE_DIM, "Times are the means of %zu and %zu runs.",
                     comparison->run_counts[SIDE_BASE], comparison->run_counts[SIDE_NEW]);
}

static void add_figures(struct record *record, const struct change *change)
{
    record_count(record, "base_ns", change->ns[SIDE_BASE]);
    record_count(record, "new_ns", change->ns[SIDE_NEW]);
    record_difference(record, "delta_ns", change->ns[SIDE_BASE], change->ns[SIDE_NEW]);
    if (change->verdict == VERDICT_UNKNOWN)
        record_text(record, "significant", NULL);
    else
        record_flag(record, "significant", change->verdict == VERDICT_SIGNIFICANT);
    record_real(record, "p_value", change->p_value);
}

static struct record change_record(const struct change *change)
{
    struct record record = {0};

    record_text(&record, "name", change->row->name);
    add_figures(&record, change);
    record_text(&record, "under", change->under);
    record_text(&record, "file", change->row->file);
    record_flag(&record, "estimated", change->row->estimated);
    return record;
}

static void print_csv(const struct comparison *comparison)
{
    struct record record = change_record(&(struct change){.row = &(struct row){0}});

    csv_print_keys(&record);
    for (size_t i = 0; i < comparison->count; i++) {
        record = change_record(&comparison->changes[i]);
        csv_print_values(&record);
    }
}

static void print_json(const struct comparison *comparison, const struct summary summaries[SIDES],
                       const struct gate *gate)
{
    const struct summary *base = &summaries[SIDE_BASE], *new = &summaries[SIDE_NEW];
    struct json *json = json_begin();
    struct record record = {0};

    record_text(&record, "by", view_by_name(comparison->by));
    record_count(&record, "base_runs", comparison->run_counts[SIDE_BASE]);
    record_count(&record, "new_runs", comparison->run_counts[SIDE_NEW]);
    add_figures(&record, &comparison->whole);
    record_flag(&record, "complete", summary_complete(base) && summary_complete(new));
    record_count(&record, "lost_events",
                 add_known(summary_lost_events(base), summary_lost_events(new)));
    json_fields(json, &record);
    if (gate->is_set) {
        record.count = 0;
        record_real(&record, "percent", gate->percent);
        record_flag(&record, "failed", comparison_culprit(comparison, gate->percent));
        json_record(json, "gate", &record);
    }
    json_open_array(json, "rows");
    for (size_t i = 0; i < comparison->count; i++) {
        record = change_record(&comparison->changes[i]);
        json_record(json, NULL, &record);
    }
    json_close_array(json);
    json_end(json);
}

void diff_print(const struct comparison *comparison, const struct summary summaries[SIDES],
                const struct gate *gate, enum format format)
{
    if (format == FORMAT_JSON)
        print_json(comparison, summaries, gate);
    else if (format == FORMAT_CSV)
        print_csv(comparison);
    else
        print_table(comparison);
    fflush(stdout);
    print_notes(comparison, summaries, gate, format);
}
