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

#include <stdbool.h>
#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Sites and categories are numbers of the back end's choosing, from 0. A category comes back as
 * one of its sites, whose slot has the run-time value. */
enum { PLAN_NONE = -1 };

struct plan_function {
    int site; /* PLAN_NONE, like the category, unless the function is sampled */
    int category;
    bool closed;
    bool trusts_context; /* it is closed, and every call of it is made from its own category */
};

/* What is known of a callee. Zeros, and a category of PLAN_NONE, are right for unknown code. */
struct plan_callee {
    int category;        /* if its definition is certain to be sampled */
    bool closed;         /* it may be closed */
    bool trusts_context; /* it may take the context that it finds as its own */
    bool leaf;           /* it is not sampled and reaches no traced code, like memcpy */
    bool may_loop;       /* a tail call to it may be one of an endless chain */
};

enum plan_step_kind {
    /* A statement that calls nothing. One of no weight can be left out. */
    PLAN_WORK,
    /* Any other hook is a call of unknown code. So is the *load* of `module.before`, which makes
     * the word whole ahead of the test, and leaves nothing to store between hook and callee. */
    PLAN_CALL,
    /* A call of begin, end, coroutine_enter or coroutine_leave. */
    PLAN_SCOPE_HOOK,
    /* A return, or the resumption of unwinding at the end of a cleanup. */
    PLAN_EXIT,
};

enum plan_unwinding { PLAN_NO_THROW, PLAN_TO_LANDING_PAD, PLAN_TO_CALLER };

enum plan_tail { PLAN_NOT_TAIL, PLAN_MAY_JUMP, PLAN_MUST_JUMP };

/* The weight of a statement that may take any time, such as volatile assembly. An ordinary
 * instruction weighs 1. */
#define PLAN_HEAVY 1000.0F

struct plan_step {
    enum plan_step_kind kind;
    void *handle;
    int origin;   /* 0 for the function itself, or from plan_add_origin() */
    float weight; /* of work */
    /* The rest describes a call. One with a landing pad is the last step of its block. */
    struct plan_callee callee;
    enum plan_unwinding unwinding;
    /* Where an open function jumps to a callee that may loop, the callee must not be closed. */
    enum plan_tail tail;
};

enum plan_edge_kind {
    PLAN_EDGE_PLAIN,
    PLAN_EDGE_FIXED,  /* cannot be split, like that of a computed goto */
    PLAN_EDGE_UNWIND, /* to a landing pad; cannot be split either */
};

/* Each action is a few instructions. They use four 32-bit variables of the function, which may be
 * assigned in several places: saved_site, saved_context, outer_site and outer_context. */
enum plan_operation {
    PLAN_ADOPT,           /* if (word.site == TTRACE_SITE_NEW_THREAD && adopt) adopt() */
    PLAN_SAVE_SITE,       /* saved_site = word.site */
    PLAN_SAVE_CONTEXT,    /* saved_context = word.context */
    PLAN_RESTORE_SITE,    /* word.site = saved_site */
    PLAN_RESTORE_CONTEXT, /* word.context = saved_context */
    PLAN_STORE_SITE,      /* word.site = slot[site].site */
    PLAN_ENTER_CONTEXT,   /* word.context = ttrace_context_enter(saved_context, slot[site].category)
                           */
    PLAN_STORE_CONTEXT,   /* word.context = slot[site].category | slot[caller].category << 16 */
    /* Only in a sampled function with scope hooks, whose base is its own word:
     *   outer_site = word.site; outer_context = word.context; word.site = slot[site].site;
     *   word.context = ttrace_context_enter(outer_context, slot[site].category) */
    PLAN_OPEN,
    PLAN_CLOSE, /* word.site = outer_site; word.context = outer_context */
    /* These two change the call that is their step. */
    PLAN_NO_JUMP, /* it is no longer a tail call */
    PLAN_GUARD,   /* it gets a cleanup that does `cleanup`, then unwinds on; calls can share one */
};

enum plan_position {
    PLAN_AT_BLOCK, /* at its start, after labels, phis and any landing pad instruction */
    PLAN_AT_STEP,  /* just before it */
    PLAN_AT_EDGE,  /* a plain one */
};

struct plan_action {
    enum plan_operation operation;
    enum plan_position position;
    void *handle; /* of the block, step or edge */
    int site;
    int caller;
    unsigned cleanup; /* bits: 1 << PLAN_RESTORE_SITE, 1 << PLAN_RESTORE_CONTEXT, 1 << PLAN_CLOSE */
};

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
