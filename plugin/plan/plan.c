/* Builds the planner's graph, and takes it through the stages. */
#include "plugin/plan/plan.h"

#include "common/base/array.h"
#include "plugin/heap.h"
#include "plugin/plan/actions.h"
#include "plugin/plan/flow.h"
#include "plugin/plan/hoist.h"
#include "plugin/plan/needs.h"
#include "plugin/plan/worth.h"

#include <stdlib.h>

#define FREE_ARRAY(array) array_free((array).at, (array).capacity, sizeof *(array).at)

struct plan *plan_create(const struct plan_function *function)
{
    struct plan *plan = must_have(calloc(1, sizeof *plan));
    struct origin own = {PLAN_NONE, function->site, function->category, 0, false};

    plan->function = *function;
    PLAN_APPEND(plan->origins, own);
    return plan;
}

void plan_destroy(struct plan *plan)
{
    FREE_ARRAY(plan->origins);
    FREE_ARRAY(plan->contexts);
    FREE_ARRAY(plan->places);
    FREE_ARRAY(plan->blocks);
    FREE_ARRAY(plan->nodes);
    FREE_ARRAY(plan->arcs);
    FREE_ARRAY(plan->order);
    FREE_ARRAY(plan->actions);
    free(plan);
}

int plan_add_origin(struct plan *plan, int parent, int site, int category)
{
    struct origin origin = {parent, site, category, 0, false};

    for (int i = plan->origins.count - 1; i > parent; i--)
        if (plan->origins.at[i].parent == parent && plan->origins.at[i].site == site)
            return i;
    return PLAN_APPEND(plan->origins, origin);
}

int plan_add_library_call(struct plan *plan, int parent, int site, int category)
{
    int origin = plan_add_origin(plan, parent, site, category);

    plan->origins.at[origin].is_call = true;
    return origin;
}

static void add_arc(struct plan *plan, struct arc arc)
{
    struct node *from = &plan->nodes.at[arc.from];
    struct node *to = &plan->nodes.at[arc.to];

    arc.next_out = from->first_out;
    arc.next_in = to->first_in;
    arc.hoisted[SITE] = arc.hoisted[CONTEXT] = VALUE_NONE;
    from->first_out = to->first_in = PLAN_APPEND(plan->arcs, arc);
}

static int add_node(struct plan *plan, const struct plan_step *step, bool is_join)
{
    struct node node = {.step = *step,
                        .is_join = is_join,
                        .first_in = PLAN_NONE,
                        .first_out = PLAN_NONE,
                        .need = {{VALUE_NONE, false}, {VALUE_NONE, false}}};

    return PLAN_APPEND(plan->nodes, node);
}

static void extend_block(struct plan *plan, const struct plan_step *step,
                         enum plan_position position)
{
    struct block *block = &plan->blocks.at[plan->blocks.count - 1];
    int node = add_node(plan, step, false);

    add_arc(plan, (struct arc){.from = block->last,
                               .to = node,
                               .position = position,
                               .handle = step->handle,
                               .frequency = block->frequency,
                               .probability = 1});
    block->last = node;
}

int plan_add_block(struct plan *plan, void *handle, float frequency)
{
    struct plan_step nothing = {.kind = PLAN_WORK, .handle = handle};
    int join = add_node(plan, &nothing, true);
    struct block block = {join, join, frequency};
    int number = PLAN_APPEND(plan->blocks, block);

    extend_block(plan, &nothing, PLAN_AT_BLOCK);
    return number;
}

void plan_add_step(struct plan *plan, const struct plan_step *step)
{
    const struct block *block = &plan->blocks.at[plan->blocks.count - 1];
    struct plan_step *last = &plan->nodes.at[block->last].step;
    bool follows_head = block->last == block->join + 1;

    if (step->kind == PLAN_SCOPE_HOOK && plan->function.site != PLAN_NONE)
        plan->scoped = true;
    if (!follows_head && step->kind == PLAN_WORK && last->kind == PLAN_WORK &&
        last->origin == step->origin)
        last->weight += step->weight;
    else
        extend_block(plan, step, PLAN_AT_STEP);
}

void plan_add_edge(struct plan *plan, int from, int to, enum plan_edge_kind kind, float probability,
                   void *handle)
{
    const struct block *source = &plan->blocks.at[from];

    add_arc(plan, (struct arc){.from = source->last,
                               .to = plan->blocks.at[to].join,
                               .kind = kind,
                               .position = PLAN_AT_EDGE,
                               .handle = handle,
                               .frequency = source->frequency * (probability < 0 ? 1 : probability),
                               .probability = probability});
}

static void order_nodes(struct plan *plan)
{
    int count = plan->nodes.count;
    struct visit {
        int node, arc;
    } *stack = must_have(calloc(count, sizeof *stack));
    bool *seen = must_have(calloc(count, sizeof *seen));
    int *finished = must_have(calloc(count, sizeof *finished));
    int finished_count = 0;

    stack[0] = (struct visit){0, plan->nodes.at[0].first_out};
    for (int depth = 0; depth >= 0;) {
        const struct arc *arc = plan_arc(plan, stack[depth].arc);

        if (!arc) {
            finished[finished_count++] = stack[depth--].node;
            continue;
        }
        stack[depth].arc = arc->next_out;
        if (!seen[arc->to]) {
            seen[arc->to] = true;
            stack[++depth] = (struct visit){arc->to, plan->nodes.at[arc->to].first_out};
        }
    }
    while (finished_count > 0) {
        int node = finished[--finished_count];

        plan->nodes.at[node].rank = PLAN_APPEND(plan->order, node);
    }
    free(finished);
    free(seen);
    free(stack);
}

static struct plan_callee summarize(const struct plan *plan)
{
    struct plan_callee summary = {
        .category = plan->function.category,
        .closed = !plan->keeps[SITE],
        .trusts_context = plan->uses_trust,
        .leaf = plan->function.site == PLAN_NONE && plan->actions.count == 0,
    };

    for (int i = 0; i < plan->order.count; i++) {
        const struct node *node = &plan->nodes.at[plan->order.at[i]];

        if (node->step.kind == PLAN_SCOPE_HOOK ||
            (node->step.kind == PLAN_CALL && !node->step.callee.leaf))
            summary.leaf = false;
        if (node->jumps && node->step.callee.may_loop)
            summary.may_loop = true;
    }
    return summary;
}

struct plan_result plan_solve(struct plan *plan)
{
    order_nodes(plan);
    plan_find_needs(plan);
    plan_weigh_work(plan);
    plan_settle_weak_needs(plan);
    for (enum half half = SITE; half < HALVES; half++) {
        plan_hoist(plan, half);
        plan_flow(plan, half);
    }
    plan_list_actions(plan);
    return (struct plan_result){plan->actions.at, plan->actions.count, summarize(plan)};
}
