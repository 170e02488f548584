#include "plugin/plan/actions.h"

#include "plugin/plan/flow.h"

static struct plan_action *add(struct plan *plan, const struct arc *arc,
                               enum plan_operation operation)
{
    struct plan_action action = {operation, arc->position, arc->handle, PLAN_NONE, PLAN_NONE, 0};
    int index = PLAN_APPEND(plan->actions, action);

    return &plan->actions.at[index];
}

static void add_context_store(struct plan *plan, const struct arc *arc, int value)
{
    const struct context *context = &plan->contexts.at[value];
    bool from_base = context->calling_category == PLAN_NONE;
    struct plan_action *action =
        add(plan, arc, from_base ? PLAN_ENTER_CONTEXT : PLAN_STORE_CONTEXT);

    action->site = context->site;
    action->caller = context->calling_site;
}

static void add_change(struct plan *plan, const struct arc *arc, enum half half)
{
    struct change change = plan_change(plan, arc, half);
    enum plan_operation save = half == SITE ? PLAN_SAVE_SITE : PLAN_SAVE_CONTEXT;

    if (change.saves_first)
        add(plan, arc, save);
    if (change.stores == VALUE_BASE)
        add(plan, arc, half == SITE ? PLAN_RESTORE_SITE : PLAN_RESTORE_CONTEXT);
    else if (change.stores != VALUE_NONE && half == SITE)
        add(plan, arc, PLAN_STORE_SITE)->site = change.stores - 1;
    else if (change.stores != VALUE_NONE)
        add_context_store(plan, arc, change.stores);
    if (change.saves_last)
        add(plan, arc, save);
}

/* What has to be undone if the call at the arc's end unwinds out of the function. */
static unsigned cleanup_for(const struct plan *plan, const struct arc *arc)
{
    bool closed_callee = plan->nodes.at[arc->to].step.callee.closed;
    unsigned cleanup = 0;

    if (plan->scoped)
        return 1U << PLAN_CLOSE;
    for (enum half half = SITE; half < HALVES && plan->keeps[SITE]; half++) {
        const int *values = arc->after[half].values;

        if (closed_callee || values[0] != VALUE_BASE || values[1] != VALUE_BASE)
            cleanup |= 1U << (half == SITE ? PLAN_RESTORE_SITE : PLAN_RESTORE_CONTEXT);
    }
    return cleanup;
}

static void add_call_actions(struct plan *plan, const struct arc *arc)
{
    const struct plan_step *call = &plan->nodes.at[arc->to].step;
    unsigned cleanup = call->unwinding == PLAN_TO_CALLER ? cleanup_for(plan, arc) : 0;

    if (call->tail != PLAN_NOT_TAIL)
        add(plan, arc, PLAN_NO_JUMP);
    if (cleanup)
        add(plan, arc, PLAN_GUARD)->cleanup = cleanup;
}

static void add_arc_actions(struct plan *plan, const struct arc *arc)
{
    const struct node *to = &plan->nodes.at[arc->to];
    /* A sample between the two stores makes sense if it has the inner site and the outer context.
     */
    bool leaving = plan_change(plan, arc, SITE).stores == VALUE_BASE;

    add_change(plan, arc, leaving ? CONTEXT : SITE);
    add_change(plan, arc, leaving ? SITE : CONTEXT);
    if (plan->scoped && (to->step.kind == PLAN_EXIT || to->jumps) &&
        !plan->nodes.at[arc->from].jumps)
        add(plan, arc, PLAN_CLOSE);
    if (to->step.kind == PLAN_CALL && !to->jumps)
        add_call_actions(plan, arc);
}

static bool touches_word(const struct plan *plan)
{
    for (int i = 0; i < plan->arcs.count; i++)
        for (enum half half = SITE; half < HALVES; half++)
            if (plan->arcs.at[i].after[half].reached && plan->arcs.at[i].after[half].saved)
                return true;
    return plan->scoped;
}

void plan_list_actions(struct plan *plan)
{
    const struct arc *entry = plan_arc(plan, plan->nodes.at[0].first_out);

    if (!plan->function.closed && touches_word(plan))
        add(plan, entry, PLAN_ADOPT);
    if (plan->scoped)
        add(plan, entry, PLAN_OPEN)->site = plan->function.site;
    for (int i = 0; i < plan->order.count; i++)
        FOR_ARCS_OUT (arc, plan, &plan->nodes.at[plan->order.at[i]])
            add_arc_actions(plan, arc);
}
