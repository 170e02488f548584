/* ttrace callers: who pays for a category or a function? */
#include "cli/analysis/callers.h"
#include "cli/analysis/narrowing.h"
#include "cli/base/names.h"
#include "cli/commands/commands.h"
#include "cli/output/report_print.h"
#include "cli/output/terminal.h"

#include <stdio.h>

struct settings {
    enum view_by by;
    enum format format;
};

static void set_by(void *field, const char *value)
{
    *(enum view_by *)field = view_choose(value, VIEW_BIT(VIEW_CATEGORY) | VIEW_BIT(VIEW_FUNCTION) |
                                                    VIEW_BIT(VIEW_WAIT) | VIEW_BIT(VIEW_INTERVAL));
}

static const struct command_option options[] = {
    {"by", 0, "VIEW",
     "category, function, wait or interval\n(default: category, or function if there is none)",
     set_by, offsetof(struct settings, by)},
    {"format", 0, "FORMAT", FORMAT_HELP, format_set, offsetof(struct settings, format)},
    {0},
};

/* Only the last trace settles whether NAME is a category, and whether there are any; and traces are
 * read once. So the callers are kept for each way that it may turn out. */
enum { MOST_WAYS = 4 };

struct callers_job {
    struct name_query query;
    struct callers ways[MOST_WAYS];
    size_t way_count;
    struct summary summary;
    bool has_categories;
};

static void add_ways(struct callers_job *job, enum view_by by)
{
    for (enum view_by subject = VIEW_CATEGORY; subject <= VIEW_FUNCTION; subject++)
        job->ways[job->way_count++] = (struct callers){.subject = subject, .view.by = by};
}

static void add_tree(void *context, const struct tree *tree)
{
    struct callers_job *job = context;
    struct name_match match = name_query_match(&job->query, tree);

    summary_add(&job->summary, tree);
    job->has_categories |= tree_has_categories(tree);
    for (size_t i = 0; i < job->way_count; i++)
        callers_add(&job->ways[i], tree, &match);
    name_match_free(&match);
}

static struct subject subject_of(const struct name_query *query, unsigned roles)
{
    enum view_by kind = roles & ROLE_CATEGORY ? VIEW_CATEGORY : VIEW_FUNCTION;
    const struct key_set *names = kind == VIEW_CATEGORY ? &query->categories : &query->sites;
    const char *phrase =
        key_set_count(names) == 1
            ? name_printf("the %s %s", view_by_name(kind), key_set_at(names, 0)->names[0])
            : name_printf("the %zu %s that match %s", key_set_count(names),
                          kind == VIEW_CATEGORY ? "categories" : "functions", query->text);

    return (struct subject){query->text, phrase, kind};
}

/* NULL unless the only row is NAME_NONE. */
static const char *no_caller_sentence(const struct report *report)
{
    const char *perf =
        "'ttrace run --perf -- PROGRAM' records whole call stacks, and gives the real callers";

    if (report->list.count != 1 || report->list.rows[0].name != NAME_NONE)
        return NULL;
    if (summary_is_from_perf(report->summary))
        return report->by == VIEW_CATEGORY
                   ? "No other category is on its stacks. With --by function, a trace from 'ttrace "
                     "run --perf' has the callers."
                   : "It has no caller: it is outermost in every stack that 'ttrace run --perf' "
                     "recorded.";
    if (report->by == VIEW_CATEGORY)
        return name_printf("No caller is known, since no other category was around it. %s.", perf);
    return name_printf("No caller is known: this trace knows only timed functions as callers, and "
                       "none was around it.%s %s.",
                       report->list.sum.calls == PROFILE_UNKNOWN
                           ? " A sample holds no stack, only the calling category (--by category)."
                           : "",
                       perf);
}

static void print_callers(const struct callers_job *job, struct subject subject, size_t run_count,
                          const struct settings *settings, struct time_choice choice)
{
    enum view_by by = settings->by ? settings->by : view_default(job->has_categories);
    const struct callers *callers = job->ways;

    while (callers->subject != subject.kind || callers->view.by != by)
        callers++;

    struct report report =
        report_of(&callers->view.rows, by, &job->summary, choice, settings->format);
    const char *no_caller = no_caller_sentence(&report);

    report.run_count = run_count;
    report.subject = subject;
    report_print(&report, settings->format);
    fflush(stdout);
    if (no_caller)
        format_say(settings->format, STYLE_PLAIN, no_caller);
    report_free(&report);
}

static int run_callers(int argc, char **argv)
{
    struct settings settings = {0};
    struct narrowing narrowing = {0};
    struct option_group groups[] = {{options, &settings, NULL}, narrowing_options(&narrowing), {0}};
    struct operands operands = options_parse(&callers_command, groups, argc, argv);

    if (operands.count < 2)
        usage_error(&callers_command, "callers needs a NAME and a TRACE");

    struct callers_job job = {
        .query = {.text = name_intern(operands.values[0]), .roles = ROLE_ANY}};
    narrowing_set_view(&narrowing, settings.by);
    add_ways(&job, settings.by ? settings.by : VIEW_CATEGORY);
    if (!settings.by)
        add_ways(&job, VIEW_FUNCTION);

    struct operands traces = {operands.values + 1, operands.count - 1};
    size_t run_count = narrowing_visit(&narrowing, traces, add_tree, &job);
    narrowing_check(&narrowing);

    unsigned roles = name_query_check(&job.query, &narrowing.known_names, "callers");
    print_callers(&job, subject_of(&job.query, roles), run_count, &settings, narrowing.time);

    for (size_t i = 0; i < job.way_count; i++)
        view_free(&job.ways[i].view);
    name_query_free(&job.query);
    summary_free(&job.summary);
    narrowing_free(&narrowing);
    return STATUS_OK;
}

const struct command callers_command = {
    .name = "callers",
    .synopsis = "[OPTION...] NAME TRACE...",
    .summary = "show who pays for a category or a function",
    .description = "Splits the self time of NAME, a category or else a function, by the nearest\n"
                   "category or timed function around it other than its own. NAME is matched as a\n"
                   "filter's pattern is, and several matches are added up.",
    .run = run_callers,
};
