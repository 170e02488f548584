/* What sampled functions and their callers may assume of each other. A back end finds the facts,
 * and the rules are here. */
#ifndef TTRACE_PLAN_LINKAGE_H
#define TTRACE_PLAN_LINKAGE_H

#include "plugin/plan/description.h"

#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

/* ---- Tail calls ----
 *
 * A jump hides the function that made it, so sampled code would rather call. But a chain of tail
 * calls that never ends fits on the stack only as jumps. So a tail call stays a jump if a chain
 * from it may come back to its function, or goes where it cannot be followed and is likely to.
 */
enum jump_kind {
    JUMP_TO_FUNCTION,  /* `target`, which this compilation defines */
    JUMP_TO_CANDIDATE, /* through a pointer; `target` is of its type, and has its address taken */
    JUMP_TO_SAMPLED_ELSEWHERE, /* a function of another file, which the filter would sample */
    JUMP_TO_OWN_KIND, /* through a pointer to functions like the jumping one, as an interpreter's */
};

/* Where a tail call may lead. One call may have any number of these. */
struct jump {
    enum jump_kind kind;
    const void *target; /* NULL for the last two kinds */
};

struct jumps {
    const struct jump *items;
    size_t count;
};

/* Those of all of a function's tail calls. They must stay valid while they are being followed. */
typedef struct jumps jump_lister(const void *function, void *state);

/* Whether a tail call of `function`, which has these jumps, has to stay one. */
bool linkage_may_loop(const void *function, struct jumps jumps, jump_lister *list, void *state);

/* ---- Closed functions (plan.h) ---- */

struct linkage_facts {
    int site, category; /* as in plan_function */
    /* It is local to its file, and its only uses are calls by code that gets a plan too. */
    bool has_only_planned_callers;
    bool may_be_jumped_to;
    bool is_called_only_from_own_category;
};

struct plan_function linkage_of_function(const struct linkage_facts *facts);

/* What the callers of such a function must assume until it is planned. */
struct plan_callee linkage_of_callee(const struct plan_function *function);

#ifdef __cplusplus
}
#endif

#endif
