#include "cli/output/report.h"

#include "cli/base/names.h"
#include "cli/base/text.h"
#include "cli/output/human.h"
#include "cli/output/shorten.h"
#include "cli/output/terminal.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum { NAMED_SCOPES = 5, NAME_COLUMNS = 60 };

struct report report_of(const struct rows *rows, enum view_by by, const struct summary *summary,
                        struct time_choice choice, enum format format)
{
    choice = time_choice_for_view(choice, by);

    enum time_kind time = time_to_show(choice, summary, format == FORMAT_TABLE);
    struct report report = {.by = by, .summary = summary, .fault = time_fault(time, summary)};

    if (report.fault)
        return report;
    report.list = rows_sorted(rows, time);
    /* The rows of `callers` may wait much where the whole does not. */
    if (!choice.is_set && format == FORMAT_TABLE && !summary->without_cpu &&
        (waits_much(&summary->traced) || waits_much(&report.list.sum))) {
        row_list_free(&report.list);
        report.list = rows_sorted(rows, TIME_CPU);
        report.waiting = rows_sorted(rows, TIME_WAIT);
    }
    report.imbalance = imbalance_of(&report.list, by);
    return report;
}

void report_free(struct report *report)
{
    row_list_free(&report->list);
    row_list_free(&report->waiting);
    advice_free(&report->advice);
    free(report->filter.lines);
}

static const char *member_name(const struct imbalance *imbalance, const struct row *row)
{
    return imbalance->of_ranks ? name_printf("rank %d", row->rank) : row->name;
}

const char *report_imbalance_sentence(const struct report *report)
{
    const struct imbalance *imbalance = &report->imbalance;
    const char *members = report->by == VIEW_THREAD ? "threads" : "processes";

    return name_printf(
        "Imbalance of %s %s%s: the longest, %s, has %.2f times the mean of %s; the shortest, %s, "
        "has %.2f times.",
        human_count(imbalance->count).text, imbalance->of_ranks ? "ranks" : members,
        imbalance->without_openmp ? ", not counting (openmp)" : "",
        member_name(imbalance, imbalance->longest), imbalance_ratio(imbalance, imbalance->longest),
        human_duration((uint64_t)imbalance->mean_ns).text,
        member_name(imbalance, imbalance->shortest),
        imbalance_ratio(imbalance, imbalance->shortest));
}

const char *report_cost_sentence(const struct advice *advice)
{
    size_t named = advice->scope_count > NAMED_SCOPES ? NAMED_SCOPES : advice->scope_count;
    const char *list = "";
    bool has_block = false;

    for (size_t i = 0; i < named; i++) {
        char *name = shorten_name(advice->scopes[i].name, NAME_COLUMNS);

        list = name_printf("%s%s%s (%s calls)", list,
                           text_list_separator(i, advice->scope_count, " and "), name,
                           human_count(advice->scopes[i].calls).text);
        free(name);
    }
    if (named < advice->scope_count)
        list = name_printf("%s and %zu more", list, advice->scope_count - named);
    for (size_t i = 0; i < advice->scope_count; i++)
        has_block |= !advice->scopes[i].is_function;
    return name_printf(
        "Tracing overhead: timing itself cost about %s, %.1f%% of the traced time, and distorts "
        "the figures. Most of it is from %s.%s",
        human_duration(cost_as_count(advice->cost_ns)).text, fmin(100 * advice->share, 100), list,
        has_block ? " A filter has no say in a TTRACE_SCOPE: move it out of the hot loop." : "");
}

void report_say_advice(const struct report *report, enum format format)
{
    if (report->advice.scope_count)
        format_say(format, STYLE_YELLOW, report_cost_sentence(&report->advice));
    if (report->filter.count)
        format_say(
            format, STYLE_PLAIN,
            "To sample these functions instead, add these lines to the end of the filter and "
            "rebuild. An annotation beats the filter, so remove any from them.");
    for (size_t i = 0; i < report->filter.count; i++)
        fprintf(format == FORMAT_TABLE ? stdout : stderr, "  %s\n", report->filter.lines[i]);
}
