#include "plugin/plan/needs.h"

static const struct place base_place = {{VALUE_BASE, VALUE_BASE}, PLAN_NONE};
static const struct need no_need = {VALUE_NONE, false};
static const struct need base_need = {VALUE_BASE, false};

static int intern_context(struct plan *plan, struct context context)
{
    for (int i = VALUE_BASE + 1; i < plan->contexts.count; i++)
        if (plan->contexts.at[i].category == context.category &&
            plan->contexts.at[i].calling_category == context.calling_category)
            return i;
    return PLAN_APPEND(plan->contexts, context);
}

static int intern_place(struct plan *plan, struct place place)
{
    for (int i = 0; i < plan->places.count; i++)
        if (plan->places.at[i].value[SITE] == place.value[SITE] &&
            plan->places.at[i].value[CONTEXT] == place.value[CONTEXT])
            return i;
    return PLAN_APPEND(plan->places, place);
}

/* Code that is inlined within its own category counts as its host. */
static struct place enter(struct plan *plan, struct place outer, const struct origin *origin)
{
    if (origin->site == PLAN_NONE)
        return base_place;
    if (origin->category == outer.category && origin->is_call)
        outer.value[SITE] = origin->site + 1;
    if (origin->category == outer.category)
        return outer;

    struct context context = {.category = origin->category,
                              .site = origin->site,
                              .calling_category = outer.category,
                              .calling_site = outer.value[SITE] - 1,
                              .outer = outer.value[CONTEXT]};
    return (struct place){{origin->site + 1, intern_context(plan, context)}, origin->category};
}

static void find_places(struct plan *plan)
{
    const struct plan_function *function = &plan->function;
    struct context base = {PLAN_NONE, PLAN_NONE, PLAN_NONE, PLAN_NONE, VALUE_BASE};
    bool trusts = function->trusts_context && !plan->scoped;
    struct place own = base_place;

    if (trusts)
        base.category = function->category;
    PLAN_APPEND(plan->contexts, base);
    if (trusts)
        own = (struct place){{function->site + 1, VALUE_BASE}, function->category};
    else if (!plan->scoped)
        own = enter(plan, base_place, &plan->origins.at[0]);
    intern_place(plan, own);

    for (int i = 1; i < plan->origins.count; i++) {
        struct origin *origin = &plan->origins.at[i];
        struct place outer = plan->places.at[plan->origins.at[origin->parent].place];
        /* Timed code without its hooks is a stray statement, and a closed function has no base. */
        bool stray = origin->site == PLAN_NONE && own.category != PLAN_NONE;

        origin->place = intern_place(plan, stray ? outer : enter(plan, outer, origin));
    }
}

bool plan_accepts(const struct plan *plan, struct need need, int value)
{
    if (need.value == VALUE_NONE || need.value == value)
        return true;
    if (!need.weak || value == VALUE_UNKNOWN)
        return false;

    int calling = plan->contexts.at[need.value].calling_category;
    return calling == PLAN_NONE ? value == VALUE_BASE
                                : plan->contexts.at[value].category == calling;
}

static void need_context(struct plan *plan, struct node *node, bool weak)
{
    int value = plan->places.at[plan_place_of(plan, node)].value[CONTEXT];

    node->need[CONTEXT] = (struct need){value, weak};
    if (plan->contexts.at[VALUE_BASE].category != PLAN_NONE && (!weak || value != VALUE_BASE))
        plan->uses_trust = true;
}

void plan_need_place(struct plan *plan, struct node *node)
{
    node->need[SITE].value = plan->places.at[plan_place_of(plan, node)].value[SITE];
    need_context(plan, node, true);
}

static void need_base(const struct plan *plan, struct node *node)
{
    if (plan->keeps[SITE])
        node->need[SITE] = base_need;
    node->need[CONTEXT] = base_need;
}

static void need_exit(const struct plan *plan, struct node *node)
{
    if (plan->scoped)
        node->need[SITE] = node->need[CONTEXT] = no_need;
    else
        need_base(plan, node);
}

/* Whether the callee can make do with the word that the function leaves behind. */
static bool jump_is_free(const struct plan *plan, const struct node *node)
{
    if (plan->scoped || !plan_accepts(plan, node->need[CONTEXT], VALUE_BASE))
        return false;
    return !plan->keeps[SITE] ||
           (!node->step.callee.closed && plan_accepts(plan, node->need[SITE], VALUE_BASE));
}

static void need_call(struct plan *plan, struct node *node)
{
    const struct plan_step *step = &node->step;
    const struct place *place = &plan->places.at[plan_place_of(plan, node)];
    bool sampled = step->callee.category != PLAN_NONE;
    bool enters_alike =
        sampled && step->callee.category == place->category && !step->callee.trusts_context;

    if (!sampled)
        node->need[SITE].value = place->value[SITE];
    need_context(plan, node, step->callee.leaf || step->callee.site_suffices || enters_alike);

    node->jumps =
        step->tail == PLAN_MUST_JUMP ||
        (step->tail == PLAN_MAY_JUMP && (step->callee.may_loop || jump_is_free(plan, node)));
    if (node->jumps)
        need_exit(plan, node);
}

/* The base must be in its variables before anything is unwound that does not put it back. */
static void save_before_unwinding(struct plan *plan, const struct node *node)
{
    bool loses_base = node->step.unwinding == PLAN_TO_CALLER && node->step.callee.closed &&
                      plan->keeps[SITE] && !plan->scoped && !node->jumps;

    FOR_ARCS_OUT (arc, plan, node)
        loses_base = loses_base || plan_arc_clobbers(plan, arc);
    if (loses_base) {
        struct arc *in = plan_arc(plan, node->first_in);
        in->saves[SITE] = in->saves[CONTEXT] = true;
    }
}

void plan_find_needs(struct plan *plan)
{
    plan->keeps[SITE] = !plan->function.closed || plan->scoped;
    plan->keeps[CONTEXT] = true;
    find_places(plan);
    for (int i = 0; i < plan->order.count; i++) {
        struct node *node = &plan->nodes.at[plan->order.at[i]];

        if (node->step.kind == PLAN_CALL)
            need_call(plan, node);
        else if (node->step.kind == PLAN_SCOPE_HOOK)
            need_base(plan, node);
        else if (node->step.kind == PLAN_EXIT)
            need_exit(plan, node);
        save_before_unwinding(plan, node);
    }
}
