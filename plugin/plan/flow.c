/* Follows one half of the word through the function, and stores only where a need is not met.
 *
 * The base is saved just before it is first overwritten, and its variable is dead once it is back.
 * So a path that changes nothing saves nothing, and holds no register.
 */
#include "plugin/plan/flow.h"

#include "plugin/plan/needs.h"

/* Where a changed path meets one that is not, either the first restores or the second saves. The
 * former keeps fast paths free, but takes an instruction on each edge. */
enum { MAX_RESTORING_EDGES = 8 };

static struct state holding(int value, bool saved)
{
    return (struct state){true, saved, {value, value}};
}

static bool meets(const struct plan *plan, struct state state, struct need need)
{
    return plan_accepts(plan, need, state.values[0]) && plan_accepts(plan, need, state.values[1]);
}

static void admit(struct state *state, int value)
{
    int *values = state->values;

    if (value == values[0] || value == values[1])
        return;
    if (value != VALUE_UNKNOWN && values[0] != VALUE_UNKNOWN && values[0] == values[1])
        values[1] = value;
    else
        values[0] = values[1] = VALUE_UNKNOWN;
}

/* Returns whether `state` changed. It only ever gets less certain, so the iteration ends. */
static bool widen(struct state *state, struct state other)
{
    struct state old = *state;

    if (!other.reached)
        return false;
    if (!old.reached) {
        *state = other;
        return true;
    }
    state->saved = old.saved || other.saved;
    admit(state, other.values[0]);
    admit(state, other.values[1]);
    return state->saved != old.saved || state->values[0] != old.values[0] ||
           state->values[1] != old.values[1];
}

static struct state state_at_join(const struct plan *plan, const struct node *join, enum half half)
{
    if (join == plan->nodes.at)
        return holding(plan->keeps[half] ? VALUE_BASE : VALUE_UNKNOWN, false);
    return join->joined[half];
}

static struct state state_before(const struct plan *plan, const struct arc *arc, enum half half)
{
    const struct node *from = &plan->nodes.at[arc->from];
    struct state state = from->is_join ? state_at_join(plan, from, half)
                                       : plan_arc(plan, from->first_in)->after[half];

    if (state.reached && (plan_clobbers(from, half) || plan_arc_clobbers(plan, arc)))
        return holding(VALUE_UNKNOWN, state.saved);
    return state;
}

/* A node's own need overrides one that was hoisted to just before it. */
static struct need need_at(const struct plan *plan, const struct arc *arc, enum half half)
{
    struct need need = plan->nodes.at[arc->to].need[half];

    if (arc->hoisted[half] != VALUE_NONE && plan_accepts(plan, need, arc->hoisted[half]))
        return (struct need){arc->hoisted[half], false};
    return need;
}

/* What to store for a weak need: the context that serves the code around it too. */
static int choose_value(const struct plan *plan, const struct node *node, struct need need)
{
    const struct context *context = &plan->contexts.at[need.value];

    if (!need.weak)
        return need.value;
    if (context->calling_category != PLAN_NONE)
        return context->outer;
    return node->ahead[CONTEXT] & AHEAD_CHANGE ? need.value : VALUE_BASE;
}

static struct change cross(const struct plan *plan, const struct arc *arc, enum half half,
                           struct state *state)
{
    const struct node *to = &plan->nodes.at[arc->to];
    struct need need = need_at(plan, arc, half);
    struct change change = {.stores = VALUE_NONE};

    *state = state_before(plan, arc, half);
    if (!state->reached)
        return change;
    if (!meets(plan, *state, need)) {
        change.stores = need.weak ? choose_value(plan, to, need) : need.value;
        change.saves_first = plan->keeps[half] && !state->saved;
        *state = holding(change.stores, plan->keeps[half] && change.stores != VALUE_BASE);
    } else if (need.value == VALUE_BASE && !need.weak) {
        state->saved = false;
    }
    change.saves_last =
        plan->keeps[half] && !state->saved && (arc->saves[half] || plan_clobbers(to, half));
    state->saved = state->saved || change.saves_last;
    return change;
}

struct change plan_change(const struct plan *plan, const struct arc *arc, enum half half)
{
    struct state after;

    return cross(plan, arc, half, &after);
}

static unsigned char ahead_of_need(struct need need, bool changes)
{
    if (need.value == VALUE_BASE && !need.weak)
        return AHEAD_BASE;
    return changes ? AHEAD_CHANGE : 0;
}

static unsigned char look_ahead(const struct plan *plan, const struct node *node, enum half half)
{
    unsigned char ahead = 0;

    FOR_ARCS_OUT (arc, plan, node) {
        const struct node *to = &plan->nodes.at[arc->to];
        struct need need = need_at(plan, arc, half);
        unsigned char first = ahead_of_need(need, !plan_accepts(plan, need, VALUE_BASE) ||
                                                      arc->saves[half] || plan_clobbers(to, half));

        ahead |= first ? first : to->ahead[half];
    }
    return ahead;
}

static void find_ahead(struct plan *plan, enum half half)
{
    for (int i = 0; i < plan->nodes.count; i++)
        plan->nodes.at[i].ahead[half] = 0;
    for (bool changed = true; changed;) {
        changed = false;
        for (int i = plan->order.count - 1; i >= 0; i--) {
            struct node *node = &plan->nodes.at[plan->order.at[i]];
            unsigned char ahead = node->ahead[half] | look_ahead(plan, node, half);

            changed = changed || ahead != node->ahead[half];
            node->ahead[half] = ahead;
        }
    }
}

static void propagate(struct plan *plan, enum half half)
{
    for (int i = 0; i < plan->arcs.count; i++)
        plan->arcs.at[i].after[half].reached = false;
    for (int i = 0; i < plan->nodes.count; i++)
        plan->nodes.at[i].joined[half].reached = false;
    for (bool changed = true; changed;) {
        changed = false;
        for (int i = 0; i < plan->order.count; i++) {
            FOR_ARCS_OUT (arc, plan, &plan->nodes.at[plan->order.at[i]]) {
                struct node *to = &plan->nodes.at[arc->to];

                cross(plan, arc, half, &arc->after[half]);
                if (to->is_join && widen(&to->joined[half], arc->after[half]))
                    changed = changed || to->rank <= i;
            }
        }
    }
}

static bool restores_early(const struct plan *plan, const struct node *join, enum half half)
{
    int restoring = 0;

    FOR_ARCS_IN (arc, plan, join) {
        if (!arc->after[half].reached || !arc->after[half].saved)
            continue;
        if (arc->kind != PLAN_EDGE_PLAIN || arc->saves[half])
            return false;
        restoring++;
    }
    return join->ahead[half] == AHEAD_BASE && restoring > 0 && restoring <= MAX_RESTORING_EDGES;
}

/* Makes the arcs to a join agree on whether the base is saved. Returns whether they did not. */
static bool reconcile(struct plan *plan, const struct node *join, enum half half)
{
    bool differ = false;

    FOR_ARCS_IN (arc, plan, join)
        differ = differ || (arc->after[half].reached && !arc->after[half].saved);
    if (!differ || !join->joined[half].saved)
        return false;

    bool restores = restores_early(plan, join, half);
    FOR_ARCS_IN (arc, plan, join) {
        struct arc *before_last = plan_arc(plan, plan->nodes.at[arc->from].first_in);

        if (!arc->after[half].reached || arc->after[half].saved != restores)
            continue;
        if (restores)
            arc->hoisted[half] = VALUE_BASE;
        else
            (arc->kind == PLAN_EDGE_PLAIN ? arc : before_last)->saves[half] = true;
    }
    return true;
}

void plan_flow(struct plan *plan, enum half half)
{
    find_ahead(plan, half);
    for (bool again = true; again;) {
        propagate(plan, half);
        again = false;
        for (int i = 1; i < plan->order.count; i++) {
            const struct node *node = &plan->nodes.at[plan->order.at[i]];

            if (node->is_join && reconcile(plan, node, half))
                again = true;
        }
    }
}

void plan_settle_weak_needs(struct plan *plan)
{
    find_ahead(plan, CONTEXT);
    propagate(plan, CONTEXT);
    for (int i = 0; i < plan->order.count; i++) {
        struct node *node = &plan->nodes.at[plan->order.at[i]];

        if (node->need[CONTEXT].weak) {
            int value = plan_change(plan, plan_arc(plan, node->first_in), CONTEXT).stores;

            if (value != VALUE_NONE)
                node->need[CONTEXT] = (struct need){value, false};
        }
    }
}
