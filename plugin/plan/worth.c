/* Which work is worth a store of its own site.
 *
 * The optimiser shuffles the statements of inlined functions, and a store for each would cost more
 * than they do. So each node has a *gain* for each place: how much work can be expected to be put
 * down rightly from there on, if the word names that place already. Work whose own gain pays for a
 * store gets one. Since a store could always be made instead, no gain is above that price, and what
 * the best place has over it counts against the others.
 */
#include "plugin/plan/worth.h"

#include "plugin/heap.h"
#include "plugin/plan/needs.h"

#include <stdlib.h>
#include <string.h>

/* In instructions. */
#define STORE_PRICE 10.0F
#define ROUNDING 0.25F

/* A call and a return take time that no statement shows. Together they pay for a store, so even an
 * empty function gets one, while a wrapper leaves it to its callee. */
#define ENTRY_OR_EXIT_WEIGHT (STORE_PRICE / 2)

enum { ROUNDS = 12 }; /* enough for the lightest loop to reach the price */

struct gains {
    int columns;
    float *row;    /* at the node in hand */
    float *joins;  /* a row for each block */
    int *block_of; /* each join's */
};

static float *row_of_join(const struct gains *gains, int node)
{
    return &gains->joins[(size_t)gains->block_of[node] * gains->columns];
}

static void clear_row(const struct gains *gains)
{
    memset(gains->row, 0, gains->columns * sizeof *gains->row);
}

/* Starts on a block, from its end. With no probabilities, the best successor counts. */
static void gather(const struct plan *plan, const struct gains *gains, const struct node *last)
{
    clear_row(gains);
    FOR_ARCS_OUT (arc, plan, last) {
        const float *next = row_of_join(gains, arc->to);

        for (int i = 0; i < gains->columns && arc->kind != PLAN_EDGE_UNWIND; i++)
            if (arc->probability >= 0)
                gains->row[i] += arc->probability * next[i];
            else if (next[i] > gains->row[i])
                gains->row[i] = next[i];
    }
}

/* Returns whether the place's gain pays for a store. */
static bool add_weight(const struct gains *gains, int place, float weight)
{
    float gain = place < gains->columns ? gains->row[place] += weight : weight;

    for (int i = 0; i < gains->columns && gain > STORE_PRICE; i++) {
        float rest = gains->row[i] - (gain - STORE_PRICE);
        gains->row[i] = rest > 0 ? rest : 0;
    }
    return gain >= STORE_PRICE - ROUNDING;
}

/* Moves the row from after the node to before it. Returns whether it is work worth a store. */
static bool step_back(const struct plan *plan, const struct gains *gains, const struct node *node)
{
    int place = plan_place_of(plan, node);

    if (node->step.kind == PLAN_WORK)
        return node->step.weight > 0 && add_weight(gains, place, node->step.weight);
    if (node->step.kind == PLAN_EXIT) {
        bool own_is_base = plan->places.at[0].value[SITE] == VALUE_BASE;
        add_weight(gains, 0, own_is_base ? STORE_PRICE : ENTRY_OR_EXIT_WEIGHT);
    } else if (node->need[SITE].value != VALUE_NONE) {
        clear_row(gains);
        if (node->need[SITE].value == plan->places.at[place].value[SITE])
            add_weight(gains, place, STORE_PRICE);
    } else if (plan_clobbers(node, SITE)) {
        clear_row(gains);
    }
    return false;
}

/* A block's nodes are adjacent in the order. */
static void sweep(struct plan *plan, const struct gains *gains, bool decides)
{
    bool at_block_end = true;

    for (int i = plan->order.count - 1; i >= 0; i--) {
        struct node *node = &plan->nodes.at[plan->order.at[i]];

        if (at_block_end)
            gather(plan, gains, node);
        if (step_back(plan, gains, node) && decides)
            plan_need_place(plan, node);
        at_block_end = node->is_join;
        if (node->is_join)
            memcpy(row_of_join(gains, plan->order.at[i]), gains->row,
                   gains->columns * sizeof *gains->row);
    }
}

void plan_weigh_work(struct plan *plan)
{
    int columns =
        plan->places.count < PLAN_MAX_TUNED_PLACES ? plan->places.count : PLAN_MAX_TUNED_PLACES;
    struct gains gains = {
        .columns = columns,
        .row = must_have(calloc(columns, sizeof(float))),
        .joins = must_have(calloc((size_t)plan->blocks.count * columns, sizeof(float))),
        .block_of = must_have(calloc(plan->nodes.count, sizeof(int))),
    };

    for (int i = 0; i < plan->blocks.count; i++)
        gains.block_of[plan->blocks.at[i].join] = i;
    plan->nodes.at[plan->blocks.at[0].join + 1].step.weight = ENTRY_OR_EXIT_WEIGHT;
    for (int round = 1; round <= ROUNDS; round++)
        sweep(plan, &gains, round == ROUNDS);
    free(gains.block_of);
    free(gains.joins);
    free(gains.row);
}
