#include "cli/output/breakdown.h"

#include "cli/output/report.h"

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
    struct report report = {
        .by = view_resolved(&breakdown->view),
        .list = view_rows(&breakdown->view),
        .summary = &breakdown->summary,
        .run_count = breakdown->run_count,
        .advice = overhead_advise(&breakdown->overhead, breakdown->summary.traced_ns),
    };

    report.filter = filter_lines_of(&report.advice);
    if (report.by == VIEW_PROCESS)
        report.imbalance = imbalance_of(&report.list);
    report_print(&report, format);
    advice_free(&report.advice);
    free(report.filter.lines);
    free(report.list.rows);
}

void breakdown_free(struct breakdown *breakdown)
{
    view_free(&breakdown->view);
    overhead_free(&breakdown->overhead);
}
