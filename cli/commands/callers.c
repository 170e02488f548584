/* ttrace callers: who pays for a category or a function? */
#include "cli/analysis/narrowing.h"
#include "cli/analysis/payers.h"
#include "cli/base/names.h"
#include "cli/output/answer.h"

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

struct inquiry {
    struct payers payers[READINGS];
    struct summary summary;
    bool has_categories;
};

static size_t reading(enum view_by subject, enum view_by by)
{
    return 2 * (subject == VIEW_FUNCTION) + (by == VIEW_FUNCTION);
}

static void add_tree(void *context, const struct tree *tree)
{
    struct inquiry *inquiry = context;

    summary_add(&inquiry->summary, tree);
    inquiry->has_categories |= tree_has_categories(tree);
    for (size_t i = 0; i < READINGS; i++)
        payers_add(&inquiry->payers[i], tree);
}

static void print_callers(const struct inquiry *inquiry, const struct settings *settings,
                          unsigned roles, size_t run_count)
{
    struct answer answer = {
        .by = settings->by ? settings->by : view_default(inquiry->has_categories),
        .summary = &inquiry->summary,
        .run_count = run_count,
        .subject = inquiry->payers[0].name,
        .subject_kind = roles & ROLE_CATEGORY ? VIEW_CATEGORY : VIEW_FUNCTION,
    };

    answer.list = rows_sorted(&inquiry->payers[reading(answer.subject_kind, answer.by)].rows);
    answer_print(&answer, settings->format);
    free(answer.list.rows);
}

static int callers(int argc, char **argv)
{
    struct settings settings = {0};
    struct narrowing narrowing = {0};
    struct option_group groups[] = {{options, &settings, NULL}, narrowing_options(&narrowing), {0}};
    struct operands operands = options_parse(&callers_command, groups, argc, argv);
    struct inquiry inquiry = {0};

    if (operands.count < 2)
        usage_error(&callers_command, "callers needs a NAME and a TRACE");

    const char *name = name_intern(operands.values[0]);
    for (enum view_by subject = VIEW_CATEGORY; subject <= VIEW_FUNCTION; subject++) {
        for (enum view_by by = VIEW_CATEGORY; by <= VIEW_FUNCTION; by++)
            inquiry.payers[reading(subject, by)] =
                (struct payers){.name = name, .subject = subject, .by = by};
    }

    struct operands traces = {operands.values + 1, operands.count - 1};
    size_t run_count = narrowing_visit(&narrowing, traces, add_tree, &inquiry);
    narrowing_check(&narrowing);
    vocabulary_require(&narrowing.vocabulary, "callers", name, ROLE_ANY);
    print_callers(&inquiry, &settings, vocabulary_roles(&narrowing.vocabulary, name), run_count);

    for (size_t i = 0; i < READINGS; i++)
        rows_free(&inquiry.payers[i].rows);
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
