/* Moves stores up from the nodes that need them: out of loops, off paths that have the value
 * already, and above branches whose arms would each have one.
 *
 * Every path from a node that spoils a value to one that needs it must cross a store. The cheapest
 * such set of arcs is a minimum cut, which is found by pushing flow backwards from the needs. Of
 * equal cuts this gives the latest. It is only advice: plan_flow() sees that every need is met.
 */
#include "plugin/plan/hoist.h"

#include "plugin/heap.h"
#include "plugin/plan/needs.h"

#include <stdint.h>
#include <stdlib.h>
#include <string.h>

/* Costs, of which a store that runs once in each call of the function has PER_RUN. The others stand
 * for code size, and for the jump that a split edge may need. A store of the context is the longer
 * one, but slower by still more, so its size counts for less. */
enum { PER_RUN = 1000, PER_SITE_STORE = 50, PER_CONTEXT_STORE = 30, PER_EDGE = 10 };
#define MAX_FREQUENCY 1e6F
#define UNCUTTABLE (INT64_MAX / 2)

struct mark {
    int search;  /* the last that came here */
    int via;     /* the arc by which it did */
    bool inside; /* no more flow gets from here to a spoiler: it is on the needs' side of the cut */
};

struct cut {
    struct plan *plan;
    enum half half;
    int value;
    int search;
    int64_t *flow; /* of each arc */
    struct mark *marks;
    int *queue;
    int queued;
};

static bool needs(const struct cut *cut, const struct node *node)
{
    return node->need[cut->half].value == cut->value && !node->need[cut->half].weak;
}

/* Whether the value is lost on the way into an arc, or on it. */
static bool spoiled(const struct cut *cut, const struct arc *arc)
{
    const struct node *from = &cut->plan->nodes.at[arc->from];

    return arc->from == 0 || arc->hoisted[cut->half] != VALUE_NONE ||
           plan_clobbers(from, cut->half) || plan_arc_clobbers(cut->plan, arc) ||
           !plan_accepts(cut->plan, from->need[cut->half], cut->value);
}

static int64_t room(const struct cut *cut, const struct arc *arc)
{
    if (arc->kind != PLAN_EDGE_PLAIN || arc->hoisted[cut->half] != VALUE_NONE)
        return UNCUTTABLE;

    float frequency = arc->frequency < MAX_FREQUENCY ? arc->frequency : MAX_FREQUENCY;
    int64_t cost = (int64_t)(frequency * PER_RUN) + (arc->position == PLAN_AT_EDGE ? PER_EDGE : 0) +
                   (cut->half == SITE ? PER_SITE_STORE : PER_CONTEXT_STORE);
    return cost - cut->flow[arc - cut->plan->arcs.at];
}

static void visit(struct cut *cut, int node, const struct arc *via)
{
    struct mark *mark = &cut->marks[node];

    if (mark->inside || mark->search == cut->search || needs(cut, &cut->plan->nodes.at[node]))
        return;
    *mark = (struct mark){.search = cut->search, .via = (int)(via - cut->plan->arcs.at)};
    cut->queue[cut->queued++] = node;
}

/* Returns a spoiled arc to which more can flow from the need, or NULL. */
static const struct arc *find_path(struct cut *cut, int need)
{
    cut->search++;
    cut->queue[0] = need;
    cut->queued = 1;
    for (int i = 0; i < cut->queued; i++) {
        const struct node *node = &cut->plan->nodes.at[cut->queue[i]];

        FOR_ARCS_IN (arc, cut->plan, node) {
            if (room(cut, arc) <= 0)
                continue;
            if (spoiled(cut, arc))
                return arc;
            visit(cut, arc->from, arc);
        }
        FOR_ARCS_OUT (arc, cut->plan, node)
            if (cut->flow[arc - cut->plan->arcs.at] > 0 && !spoiled(cut, arc))
                visit(cut, arc->to, arc);
    }
    return NULL;
}

/* Adds `amount` to the flow along the path. Returns the most that it had room for. */
static int64_t push(struct cut *cut, int need, const struct arc *last, int64_t amount)
{
    int64_t most = room(cut, last);

    cut->flow[last - cut->plan->arcs.at] += amount;
    for (int node = last->to; node != need;) {
        int via = cut->marks[node].via;
        const struct arc *arc = &cut->plan->arcs.at[via];
        bool backwards = arc->from == node;
        int64_t left = backwards ? room(cut, arc) : cut->flow[via];

        most = left < most ? left : most;
        cut->flow[via] += backwards ? amount : -amount;
        node = backwards ? arc->to : arc->from;
    }
    return most;
}

static void saturate(struct cut *cut, int need)
{
    for (const struct arc *last; (last = find_path(cut, need));)
        push(cut, need, last, push(cut, need, last, 0));
    for (int i = 0; i < cut->queued; i++)
        cut->marks[cut->queue[i]].inside = true;
}

static void hoist_value(struct cut *cut)
{
    struct plan *plan = cut->plan;

    memset(cut->flow, 0, plan->arcs.count * sizeof *cut->flow);
    memset(cut->marks, 0, plan->nodes.count * sizeof *cut->marks);
    for (int i = 0; i < plan->order.count; i++)
        if (needs(cut, &plan->nodes.at[plan->order.at[i]]))
            saturate(cut, plan->order.at[i]);
    for (int i = 0; i < plan->arcs.count; i++) {
        struct arc *arc = &plan->arcs.at[i];

        if (cut->flow[i] > 0 && cut->marks[arc->to].inside &&
            (spoiled(cut, arc) || !cut->marks[arc->from].inside))
            arc->hoisted[cut->half] = cut->value;
    }
}

static bool is_first_with_value(const struct plan *plan, int place, enum half half)
{
    for (int i = 0; i < place; i++)
        if (plan->places.at[i].value[half] == plan->places.at[place].value[half])
            return false;
    return true;
}

void plan_hoist(struct plan *plan, enum half half)
{
    struct cut cut = {
        .plan = plan,
        .half = half,
        .flow = must_have(calloc(plan->arcs.count, sizeof *cut.flow)),
        .marks = must_have(calloc(plan->nodes.count, sizeof *cut.marks)),
        .queue = must_have(calloc(plan->nodes.count, sizeof *cut.queue)),
    };

    for (int i = 0; i < plan->places.count && i < PLAN_MAX_TUNED_PLACES; i++) {
        cut.value = plan->places.at[i].value[half];
        if (cut.value != VALUE_BASE && is_first_with_value(plan, i, half))
            hoist_value(&cut);
    }
    free(cut.queue);
    free(cut.marks);
    free(cut.flow);
}
