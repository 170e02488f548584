#include "cli/output/breakdown.h"

#include "cli/output/answer.h"

#include <stdlib.h>

void breakdown_add(void *context, const struct tree *tree)
{
    struct breakdown *breakdown = context;

    summary_add(&breakdown->summary, tree);
    view_add(&breakdown->view, tree);
    overhead_add(&breakdown->overhead, tree);
    breakdown->run_count = tree->run + 1;
}

void breakdown_print(const struct breakdown *breakdown, enum format format)
{
    struct answer answer = {
        .by = view_resolved(&breakdown->view),
        .list = view_rows(&breakdown->view),
        .summary = &breakdown->summary,
        .run_count = breakdown->run_count,
        .advice = overhead_advise(&breakdown->overhead, breakdown->summary.traced_ns),
    };

    answer.filter = filter_lines_of(&answer.advice);
    if (answer.by == VIEW_PROCESS)
        answer.imbalance = imbalance_of(&answer.list);
    answer_print(&answer, format);
    advice_free(&answer.advice);
    free(answer.filter.lines);
    free(answer.list.rows);
}

void breakdown_free(struct breakdown *breakdown)
{
    view_free(&breakdown->view);
    overhead_free(&breakdown->overhead);
}
