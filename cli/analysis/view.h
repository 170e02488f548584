/* Self time by category, function, file, thread, process or detail, over any number of profiles. */
#ifndef TTRACE_VIEW_H
#define TTRACE_VIEW_H

#include "cli/analysis/rows.h"

enum view_by {
    VIEW_DEFAULT, /* by category, unless there is none: then by function */
    VIEW_CATEGORY,
    VIEW_FUNCTION,
    VIEW_FILE,
    VIEW_THREAD,
    VIEW_PROCESS,
    VIEW_DETAIL,
    VIEW_KINDS
};

/* As --by spells it; not for VIEW_DEFAULT. */
const char *view_by_name(enum view_by by);

/* The value of --by, which may be any up to `last`. Exits on another. */
enum view_by view_choose(const char *value, enum view_by last);

/* An option's setter for an `enum view_by`, and its help. */
void view_set_by(void *field, const char *value);
#define VIEW_BY_HELP                                                                               \
    "category, function, file, thread, process or detail\n"                                        \
    "(default: category, or function if there is none)"

/* What VIEW_DEFAULT comes to. */
static inline enum view_by view_default(bool has_categories)
{
    return has_categories ? VIEW_CATEGORY : VIEW_FUNCTION;
}

/* Set `by` and zero the rest. */
struct view {
    enum view_by by;
    /* Threads and processes go by name and rank, without the ids that differ from run to run. */
    bool across_runs;
    bool has_categories;
    struct rows rows, function_rows; /* the second until VIEW_DEFAULT is decided */
    uint64_t processes_seen;
};

void view_add(struct view *view, const struct tree *tree);

/* `by`, or its default for the profiles so far. */
enum view_by view_resolved(const struct view *view);

/* The rows of that view. Their self times add up to the traced time. */
struct row_list view_rows(const struct view *view);

/* Leaves it empty, and fit to be used again. */
void view_free(struct view *view);

/* view_add() for a view that is not VIEW_DEFAULT, which also returns each node's index in `rows`.
 * The caller frees them. */
uint32_t *view_add_indexed(struct view *view, const struct tree *tree);

#endif
