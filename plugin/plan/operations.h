/* What the planner (plan.h) asks a back end to insert, and where. */
#ifndef TTRACE_PLAN_OPERATIONS_H
#define TTRACE_PLAN_OPERATIONS_H

/* Each action is a few instructions. They use four 32-bit variables of the function, which may be
 * assigned in several places: saved_site, saved_context, outer_site and outer_context. */
enum plan_operation {
    PLAN_ADOPT,           /* if (word.site == TTRACE_SITE_NEW_THREAD && adopt) adopt() */
    PLAN_SAVE_SITE,       /* saved_site = word.site */
    PLAN_SAVE_CONTEXT,    /* saved_context = word.context */
    PLAN_RESTORE_SITE,    /* word.site = saved_site */
    PLAN_RESTORE_CONTEXT, /* word.context = saved_context */
    PLAN_STORE_SITE,      /* word.site = the site's key */
    PLAN_ENTER_CONTEXT,   /* word.context = ttrace_context_enter(saved_context, slot[site].category)
                           */
    PLAN_STORE_CONTEXT,   /* word.context = slot[site].category | slot[caller].category << 16 */
    /* Only in a sampled function with scope hooks, whose base is its own word:
     *   outer_site = word.site; outer_context = word.context; word.site = the site's key;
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

#endif
