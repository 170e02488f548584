/* Who pays for a category or a function: its self time, split by its callers. */
#ifndef TTRACE_CALLERS_H
#define TTRACE_CALLERS_H

#include "cli/analysis/rows.h"
#include "cli/analysis/view.h"

#define NO_CALLER UINT32_MAX

/* The nearest category around a node, other than its own. Seen as part of a function, a node whose
 * category is only inherited has none of its own, and so that one pays. 0 if there is none. */
profile_string caller_category(const struct tree *tree, uint32_t node, enum view_by subject);

/* For each node, the nearest timed scope around it that is of another category, file or function,
 * as `subject` says, or NO_CALLER. The caller frees them. */
uint32_t *caller_scopes(const struct tree *tree, enum view_by subject);

/* Set the first three and zero the rest. */
struct callers {
    const char *name;     /* interned */
    enum view_by subject; /* whether that is a VIEW_CATEGORY or a VIEW_FUNCTION */
    enum view_by by;      /* likewise, the callers */
    struct rows rows;     /* one for each caller, with the calls and times of `name` under it */
};

void callers_add(struct callers *callers, const struct tree *tree);

#endif
