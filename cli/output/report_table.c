#include "cli/output/report_table.h"

#include "cli/analysis/interval_rows.h"
#include "cli/base/names.h"
#include "cli/output/human.h"
#include "cli/output/precision.h"
#include "cli/output/report_rows.h"
#include "cli/output/terminal.h"
#include "cli/output/warnings.h"

#include <stdio.h>

enum { WAITING_ROWS = 5 };

const char *report_heading(const struct report *report)
{
    static const char *const headings[TIME_KINDS] = {"Self time", "CPU time", "Waiting"};

    return headings[report->list.time];
}

bool report_has_estimates(const struct report *report, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        if (time_is_estimated(&report->list.rows[i].figures, report->list.time))
            return true;
    }
    return time_is_estimated(&report->waiting.sum, TIME_WAIT);
}

static const char *counted(uint64_t count, const char *one, const char *many)
{
    return name_printf("%s %s", human_count(count).text, count == 1 ? one : many);
}

static void print_title(const struct report *report)
{
    const struct summary *summary = report->summary;
    enum time_kind time = report->list.time;
    const char *scale = counted(summary->thread_count, "thread", "threads");

    const char *when =
        period_length(summary->cut) ? name_printf(", from %s", period_name(summary->cut)) : "";

    if (report->subject.name) {
        terminal_say(STYLE_PLAIN, "%s %s, %s of the traced %s%s",
                     view_splits_nodes(report->by) ? name_printf("%s of", report_heading(report))
                                                   : "Who pays for",
                     report->subject.phrase,
                     human_share(share_of(figures_time(&report->list.sum, time),
                                          figures_time(&summary->traced, time)))
                         .text,
                     time_phrase(time), when);
        return;
    }
    if (summary->process_count > 1)
        scale =
            name_printf("%s, %s", counted(summary->process_count, "process", "processes"), scale);
    if (report->run_count > 1)
        scale = name_printf("the sum of %zu runs, %s", report->run_count, scale);
    terminal_say(STYLE_PLAIN, "%s%s%s: %s%s", report_heading(report),
                 summary->program ? " of " : "", summary->program ? summary->program : "", scale,
                 when);
}

static void print_waiting(const struct report *report)
{
    size_t count = report_rows_count(report, &report->waiting);

    if (!count)
        return;
    putchar('\n');
    terminal_say(STYLE_PLAIN, "%s", report_waiting_sentence(report));
    /* The subject of `callers` may wait little where the whole waits much. */
    if (!waits_much(&report->waiting.sum))
        return;
    putchar('\n');
    report_rows_print(report, &report->waiting, count > WAITING_ROWS + 1 ? WAITING_ROWS : count,
                      NULL, 0);
}

/* Says a sentence unless it is NULL, with an empty line before the first. */
static void note(bool *has_begun, const char *style, const char *sentence)
{
    if (!sentence)
        return;
    if (!*has_begun)
        putchar('\n');
    *has_begun = true;
    terminal_say(style, "%s", sentence);
}

/* NULL unless a good part of the waiting is for a processor. */
static const char *processor_sentence(const struct report *report)
{
    const struct row_list *list = &report->waiting;
    uint64_t ns = 0;

    for (size_t i = 0; i < list->count; i++) {
        for (size_t j = 0; j < list->rows[i].waits.count; j++) {
            const struct row_part *wait = &list->rows[i].waits.parts[j];

            ns += wait->name == name_intern(PROFILE_WAIT_PROCESSOR) ? wait->figures.self_ns : 0;
        }
    }
    return ns > figures_time(&list->sum, TIME_WAIT) / 4 ? PROFILE_WAIT_PROCESSOR
               " is time in which a thread was ready, but had no core."
                                                        : NULL;
}

static void print_notes(const struct report *report, size_t shown)
{
    struct warnings warnings = warnings_of(report->summary, report->list.time);
    bool has_begun = false;

    if (report_has_estimates(report, shown))
        note(&has_begun, STYLE_DIM, warnings_estimate_note(report->summary));
    if (shown < report_rows_count(report, &report->list))
        note(&has_begun, STYLE_DIM, "To see every row, pipe this into a pager.");
    note(&has_begun, STYLE_DIM, processor_sentence(report));
    if (report->waiting.count)
        note(&has_begun, STYLE_DIM,
             "--time wait lists all the waiting, and --time wall adds it to the CPU time.");
    note(&has_begun, STYLE_PLAIN, warnings_empty_sentence(report->summary, report->list.time));
    if (report->imbalance.count)
        note(&has_begun, STYLE_PLAIN, report_imbalance_sentence(report));
    note(&has_begun, STYLE_YELLOW,
         precision_of(&report->list, report->by, report->summary).sentence);
    for (size_t i = 0; i < warnings.count; i++)
        note(&has_begun, STYLE_YELLOW, warnings.sentences[i]);
    if (report->advice.scope_count)
        putchar('\n');
    report_say_advice(report, FORMAT_TABLE);
}

void report_print_table(const struct report *report)
{
    size_t shown = terminal_rows_shown(report_rows_count(report, &report->list));

    print_title(report);
    putchar('\n');
    report_rows_print(report, &report->list, shown, NULL, 0);
    print_waiting(report);
    print_notes(report, shown);
}
