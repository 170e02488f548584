/* Self time by category, function, file and so on, over any number of profiles. */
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
    VIEW_WAIT,     /* its rows hold only the waiting */
    VIEW_INTERVAL, /* its trees need a time map */
    VIEW_KINDS
};

/* For sets of views. */
#define VIEW_BIT(by) (1U << (by))

/* As --by spells it; not for VIEW_DEFAULT. */
const char *view_by_name(enum view_by by);

/* The value of --by, which may be any of a set. Exits on another. */
enum view_by view_choose(const char *value, unsigned views);

/* An option's setter for an `enum view_by`, and its help. */
void view_set_by(void *field, const char *value);
#define VIEW_BY_HELP                                                                               \
    "category, function, file, thread, process, detail,\n"                                         \
    "wait or interval (default: category, or function\nif there is none)"

/* What VIEW_DEFAULT comes to. */
static inline enum view_by view_default(bool has_categories)
{
    return has_categories ? VIEW_CATEGORY : VIEW_FUNCTION;
}

/* Whether one node's time may go to several rows. */
static inline bool view_splits_nodes(enum view_by by)
{
    return by == VIEW_WAIT || by == VIEW_INTERVAL;
}

/* Set `by` and zero the rest. */
struct view {
    enum view_by by;
    /* Threads and processes go by name and rank, without the ids that differ from run to run. */
    bool across_runs;
    bool has_categories;
    struct rows rows, function_rows; /* the second until VIEW_DEFAULT is decided */
    uint64_t processes_seen;
    uint64_t step_ns; /* of the intervals: the first profile's, also for the other side of a diff */
};

void view_add(struct view *view, const struct tree *tree);

/* `by`, or its default for the profiles so far. */
enum view_by view_resolved(const struct view *view);

/* The rows of that view. Their self times add up to the traced time. */
const struct rows *view_rows(const struct view *view);

/* Leaves it empty, and fit to be used again. */
void view_free(struct view *view);

/* The rest are view_add() with something more, for a view that is not VIEW_DEFAULT. */

/* For one that keeps nodes whole: returns each node's index in `rows`. The caller frees them. */
uint32_t *view_add_indexed(struct view *view, const struct tree *tree);

/* For one that splits nodes: adds only those whose flag is set. */
void view_add_chosen(struct view *view, const struct tree *tree, const bool *chosen);

/* For any: also visits each node's time, or each part of it, with its index in `rows`. */
typedef void row_visitor(void *context, uint32_t node, uint32_t row, const struct figures *figures);
void view_add_visiting(struct view *view, const struct tree *tree, row_visitor *visitor,
                       void *context);

#endif
