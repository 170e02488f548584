/* Who pays for a category or a function: its self time, split by its callers. */
#ifndef TTRACE_CALLERS_H
#define TTRACE_CALLERS_H

#include "cli/analysis/name_query.h"
#include "cli/analysis/view.h"

#define NO_CALLER PROFILE_NO_PARENT

/* The nearest category around a node, other than its own. Seen as part of a function, a node whose
 * category is only inherited has none of its own, and so that one pays. 0 if there is none. */
profile_string caller_category(const struct tree *tree, uint32_t node, enum view_by subject);

/* For each node, the nearest timed scope around it that is of another category, file or function,
 * as `subject` says, or NO_CALLER. The caller frees them. */
uint32_t *caller_scopes(const struct tree *tree, enum view_by subject);

/* Set `subject` and `view.by`, and zero the rest. */
struct callers {
    enum view_by subject; /* whether NAME stands for a VIEW_CATEGORY or a VIEW_FUNCTION */
    /* By category or function, a row is a caller, with the calls and times of the subject under it.
     * A view that splits nodes divides the subject's time as it would any. */
    struct view view;
};

void callers_add(struct callers *callers, const struct tree *tree, const struct name_match *match);

#endif
