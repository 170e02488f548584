/* A report in the making: the folds that it needs, fed together. */
#ifndef TTRACE_BREAKDOWN_H
#define TTRACE_BREAKDOWN_H

#include "cli/analysis/overhead.h"
#include "cli/analysis/summary.h"
#include "cli/analysis/view.h"
#include "cli/output/format.h"

/* Set `view.by` and zero the rest. */
struct breakdown {
    struct view view;
    struct summary summary;
    struct overhead overhead;
    size_t run_count;
};

/* A tree_visitor, for a `struct breakdown`. */
void breakdown_add(void *context, const struct tree *tree);

void breakdown_print(const struct breakdown *breakdown, enum format format);
void breakdown_free(struct breakdown *breakdown);

#endif
