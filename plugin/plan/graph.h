/* The planner's own view of a function.
 *
 * Each block is a chain of nodes: a join, a head, then its steps. So only a join has several arcs
 * leading to it, every arc is a position at which code can go, and every action is on an arc.
 */
#ifndef TTRACE_PLAN_GRAPH_H
#define TTRACE_PLAN_GRAPH_H

#include "common/base/array.h"
#include "plugin/heap.h"
#include "plugin/plan/description.h"
#include "plugin/plan/operations.h"

enum half { SITE, CONTEXT, HALVES };

/* What a half of the word can hold. Above VALUE_BASE, a value of `site` is a site's number plus 1,
 * and one of `context` is an index into `contexts`. */
enum { VALUE_UNKNOWN = -2, VALUE_NONE = -1, VALUE_BASE = 0 };

struct context {
    int category, site;
    int calling_category, calling_site; /* PLAN_NONE if it is entered from the base */
    int outer;                          /* a value that it is entered from */
};

/* The word of some code. Place 0 is that of the function's own. */
struct place {
    int value[HALVES];
    int category;
};

/* Bounds the time spent on a vast function. Later places get right stores, if not the best. */
enum { PLAN_MAX_TUNED_PLACES = 256 };

struct origin {
    int parent, site, category;
    int place;
    bool is_call; /* of a library */
};

struct need {
    int value; /* or VALUE_NONE */
    bool weak; /* a context will also do from which the sampler gets that value */
};

/* What the paths from a node come to first. */
enum { AHEAD_CHANGE = 1, AHEAD_BASE = 2 };

/* What is known of one half on all paths to some point. */
struct state {
    bool reached;
    bool saved;    /* its variable holds the base; if not, the word does, where the half is kept */
    int values[2]; /* it is one of these; beyond two, both are VALUE_UNKNOWN */
};

struct node {
    struct plan_step step; /* a join and a head are work */
    bool is_join;
    bool jumps;              /* it stays a tail call */
    int rank;                /* in the order */
    int first_in, first_out; /* arcs, or PLAN_NONE */
    struct need need[HALVES];
    unsigned char ahead[HALVES];
    struct state joined[HALVES];
};

struct arc {
    int from, to;
    int next_in, next_out;
    enum plan_edge_kind kind;
    enum plan_position position;
    void *handle;
    float frequency, probability;
    int hoisted[HALVES]; /* a value to store here for a later node's sake, or VALUE_NONE */
    bool saves[HALVES];  /* whether or not anything is stored */
    struct state after[HALVES];
};

struct block {
    int join, last;
    float frequency;
};

#define PLAN_ARRAY(type)                                                                           \
    struct {                                                                                       \
        type *at;                                                                                  \
        size_t capacity;                                                                           \
        int count;                                                                                 \
    }

/* Evaluates to the new item's index. */
#define PLAN_APPEND(array, item)                                                                   \
    (plan_reserve(&(array).at, &(array).capacity, (array).count + 1, sizeof(item)),                \
     (array).at[(array).count] = (item), (array).count++)

struct plan {
    struct plan_function function;
    /* It is sampled and has scope hooks: between PLAN_OPEN and PLAN_CLOSE it has no category. */
    bool scoped;
    bool keeps[HALVES]; /* the base of this half is wanted again */
    bool uses_trust;    /* in the context that it finds */
    PLAN_ARRAY(struct origin) origins;
    PLAN_ARRAY(struct context) contexts;
    PLAN_ARRAY(struct place) places;
    PLAN_ARRAY(struct block) blocks;
    PLAN_ARRAY(struct node) nodes;
    PLAN_ARRAY(struct arc) arcs;
    PLAN_ARRAY(int) order; /* the nodes that the entry reaches, in reverse postorder */
    PLAN_ARRAY(struct plan_action) actions;
};

/* NOLINTBEGIN(bugprone-macro-parentheses): `arc_` is a name that these declare */
#define FOR_ARCS_IN(arc_, plan, node)                                                              \
    for (struct arc *arc_ = plan_arc(plan, (node)->first_in); arc_;                                \
         (arc_) = plan_arc(plan, (arc_)->next_in))
#define FOR_ARCS_OUT(arc_, plan, node)                                                             \
    for (struct arc *arc_ = plan_arc(plan, (node)->first_out); arc_;                               \
         (arc_) = plan_arc(plan, (arc_)->next_out))
/* NOLINTEND(bugprone-macro-parentheses) */

static inline struct arc *plan_arc(const struct plan *plan, int index)
{
    return index == PLAN_NONE ? NULL : &plan->arcs.at[index];
}

static inline int plan_place_of(const struct plan *plan, const struct node *node)
{
    return plan->origins.at[node->step.origin].place;
}

/* Whether the node leaves something unknown in a half. */
static inline bool plan_clobbers(const struct node *node, enum half half)
{
    return half == SITE && node->step.kind == PLAN_CALL && node->step.callee.closed;
}

/* Whether both halves are unknown at the arc's end. Besides closed functions, unwinding skips the
 * exits of C functions, which have no cleanups. */
static inline bool plan_arc_clobbers(const struct plan *plan, const struct arc *arc)
{
    return arc->kind == PLAN_EDGE_UNWIND && (plan->places.at[0].category != PLAN_NONE ||
                                             plan->nodes.at[arc->from].step.callee.closed);
}

/* As array_reserve(), but it does not fail. */
static inline void plan_reserve(void *items, size_t *capacity, size_t count, size_t size)
{
    if (!array_reserve(items, capacity, count, size))
        out_of_memory();
}

#endif
