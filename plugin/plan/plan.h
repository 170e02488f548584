/* Plans the stores of sampled code. A back end describes one optimised function, and gets back
 * what to do to the thread's word (abi.h), and where.
 *
 * Within a module, the two halves of the word are kept by these rules:
 *
 *   - `context` is put back by whoever changed it. It is changed only on the way to code that
 *     reads it, since the sampler can work out the rest from `site`.
 *   - `site` is put back too, except by a *closed* function: a sampled one whose callers are all
 *     planned as well, and store again after the call. A closed function puts back nothing when it
 *     is unwound.
 *
 * Code with no category of its own runs in the *base*: the word as the function found it, or as
 * its last scope hook left it.
 */
#ifndef TTRACE_PLAN_H
#define TTRACE_PLAN_H

#include "plugin/plan/description.h"
#include "plugin/plan/operations.h"

#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

struct plan_result {
    /* Those of one position are adjacent, and in the order in which they are to run. */
    const struct plan_action *actions;
    size_t action_count;
    /* What callers that are planned later may be told, in place of the worst case. */
    struct plan_callee summary;
};

/* None of these fails: with no memory left, they end the compiler with a message. */
struct plan *plan_create(const struct plan_function *function);
void plan_destroy(struct plan *plan);

/* Returns the origin of a sampled function's code that was inlined into `parent`. With a site of
 * PLAN_NONE, that of a timed function's. Any other inlined code has its parent's origin. Asking
 * twice gives the same answer. */
int plan_add_origin(struct plan *plan, int parent, int site, int category);

/* Returns the origin for a call that a `lib:` rule samples. It is like inlined code, but has its
 * own site even within its own category. Where the callee may be traced itself, give the step
 * `site_suffices`: the context then stays the caller's, and is the one that the callee finds. */
int plan_add_library_call(struct plan *plan, int parent, int site, int category);

/* Begins the next block, and returns its number, from 0. The first is the entry, and no edge leads
 * to it. `frequency` is how often it runs for each call of the function; 1 if that is not known. */
int plan_add_block(struct plan *plan, void *handle, float frequency);

/* Appends a step to the last block. */
void plan_add_step(struct plan *plan, const struct plan_step *step);

/* Call it once all blocks and steps are in. `probability` is negative if it is not known. Leave
 * out edges that stand for a second return of setjmp: the `after` hook puts the word back. */
void plan_add_edge(struct plan *plan, int from, int to, enum plan_edge_kind kind, float probability,
                   void *handle);

/* Call it once. The result lives as long as the plan. Blocks that the entry does not reach get no
 * action. */
struct plan_result plan_solve(struct plan *plan);

#ifdef __cplusplus
}
#endif

#endif
