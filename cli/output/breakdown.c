#include "cli/output/breakdown.h"

#include "cli/output/report_print.h"

void breakdown_add(void *context, const struct tree *tree)
{
    struct breakdown *breakdown = context;

    summary_add(&breakdown->summary, tree);
    view_add(&breakdown->view, tree);
    overhead_add(&breakdown->overhead, tree);
    breakdown->run_count = tree->run + 1;
}

struct report breakdown_report(const struct breakdown *breakdown, struct time_choice choice,
                               enum format format)
{
    struct report report = report_of(view_rows(&breakdown->view), view_resolved(&breakdown->view),
                                     &breakdown->summary, choice, format);

    report.run_count = breakdown->run_count;
    /* Timing costs CPU time, and distorts that whatever else the threads wait. */
    report.advice = overhead_advise(
        &breakdown->overhead, figures_time(&breakdown->summary.traced,
                                           report.list.time == TIME_CPU ? TIME_CPU : TIME_WALL));
    report.filter = filter_lines_of(&report.advice);
    return report;
}

void breakdown_print(const struct breakdown *breakdown, struct time_choice choice,
                     enum format format)
{
    struct report report = breakdown_report(breakdown, choice, format);

    report_print(&report, format);
    report_free(&report);
}

void breakdown_free(struct breakdown *breakdown)
{
    summary_free(&breakdown->summary);
    view_free(&breakdown->view);
    overhead_free(&breakdown->overhead);
}
