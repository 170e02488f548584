/* A report in the making: the folds that it needs, fed together. */
#ifndef TTRACE_BREAKDOWN_H
#define TTRACE_BREAKDOWN_H

#include "cli/analysis/overhead.h"
#include "cli/analysis/summary.h"
#include "cli/analysis/view.h"
#include "cli/output/report.h"

/* Set `view.by` and zero the rest. */
struct breakdown {
    struct view view;
    struct summary summary;
    struct overhead overhead;
    size_t run_count;
};

/* A tree_visitor, for a `struct breakdown`. */
void breakdown_add(void *context, const struct tree *tree);

/* The caller frees it, before the breakdown. */
struct report breakdown_report(const struct breakdown *breakdown, struct time_choice choice,
                               enum format format);

/* Exits if the traces lack that time. */
void breakdown_print(const struct breakdown *breakdown, struct time_choice choice,
                     enum format format);
void breakdown_free(struct breakdown *breakdown);

#endif
