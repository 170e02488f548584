/* A report in the making: the folds that it needs, fed together. */
#ifndef TTRACE_BREAKDOWN_H
#define TTRACE_BREAKDOWN_H

#include "cli/format.h"
#include "cli/overhead.h"
#include "cli/summary.h"
#include "cli/view.h"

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
