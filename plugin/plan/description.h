/* How a back end describes an optimised function to the planner (plan.h). */
#ifndef TTRACE_PLAN_DESCRIPTION_H
#define TTRACE_PLAN_DESCRIPTION_H

#include <stdbool.h>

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
    bool site_suffices;  /* the call's own site says all; see plan_add_library_call() */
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

#endif
