/* ttrace callers: who pays for a category or a function? */
#include "cli/analysis/callers.h"
#include "cli/analysis/narrowing.h"
#include "cli/base/names.h"
#include "cli/output/report.h"

#include <stdlib.h>

struct settings {
    enum view_by by;
    enum format format;
};

static void set_by(void *field, const char *value)
{
    *(enum view_by *)field = view_choose(value, VIEW_FUNCTION);
}

static const struct command_option options[] = {
    {"by", 0, "VIEW", "category or function\n(default: category, or function if there is none)",
     set_by, offsetof(struct settings, by)},
    {"format", 0, "FORMAT", FORMAT_HELP, format_set, offsetof(struct settings, format)},
    {0},
};

/* Only the last trace settles whether NAME is a category, and whether there are any; and traces are
 * read once. So each reading of the question is answered. */
enum { READINGS = 4 };

struct callers_job {
    struct callers callers[READINGS];
    struct summary summary;
    bool has_categories;
};

static size_t reading(enum view_by subject, enum view_by by)
{
    return 2 * (subject == VIEW_FUNCTION) + (by == VIEW_FUNCTION);
}

static void add_tree(void *context, const struct tree *tree)
{
    struct callers_job *job = context;

    summary_add(&job->summary, tree);
    job->has_categories |= tree_has_categories(tree);
    for (size_t i = 0; i < READINGS; i++)
        callers_add(&job->callers[i], tree);
}

static void print_callers(const struct callers_job *job, const struct settings *settings,
                          unsigned roles, size_t run_count)
{
    struct report report = {
        .by = settings->by ? settings->by : view_default(job->has_categories),
        .summary = &job->summary,
        .run_count = run_count,
        .subject = job->callers[0].name,
        .subject_kind = roles & ROLE_CATEGORY ? VIEW_CATEGORY : VIEW_FUNCTION,
    };

    report.list = rows_sorted(&job->callers[reading(report.subject_kind, report.by)].rows);
    report_print(&report, settings->format);
    free(report.list.rows);
}

static int callers(int argc, char **argv)
{
    struct settings settings = {0};
    struct narrowing narrowing = {0};
    struct option_group groups[] = {{options, &settings, NULL}, narrowing_options(&narrowing), {0}};
    struct operands operands = options_parse(&callers_command, groups, argc, argv);
    struct callers_job job = {0};

    if (operands.count < 2)
        usage_error(&callers_command, "callers needs a NAME and a TRACE");

    const char *name = name_intern(operands.values[0]);
    for (enum view_by subject = VIEW_CATEGORY; subject <= VIEW_FUNCTION; subject++) {
        for (enum view_by by = VIEW_CATEGORY; by <= VIEW_FUNCTION; by++)
            job.callers[reading(subject, by)] =
                (struct callers){.name = name, .subject = subject, .by = by};
    }

    struct operands traces = {operands.values + 1, operands.count - 1};
    size_t run_count = narrowing_visit(&narrowing, traces, add_tree, &job);
    narrowing_check(&narrowing);
    known_names_require(&narrowing.known_names, "callers", name, ROLE_ANY);
    print_callers(&job, &settings, known_names_roles(&narrowing.known_names, name), run_count);

    for (size_t i = 0; i < READINGS; i++)
        rows_free(&job.callers[i].rows);
    narrowing_free(&narrowing);
    return STATUS_OK;
}

const struct command callers_command = {
    .name = "callers",
    .synopsis = "[OPTION...] NAME TRACE...",
    .summary = "show who pays for a category or a function",
    .description = "Splits the self time of NAME, a category or else a function, by the nearest\n"
                   "category or timed function around it other than its own.",
    .run = callers,
};
