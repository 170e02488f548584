/* Follows what each half of the word holds along the arcs. */
#ifndef TTRACE_PLAN_FLOW_H
#define TTRACE_PLAN_FLOW_H

#include "plugin/plan/graph.h"

/* Turns each weak need that is not met as things stand into one of a value. It precedes hoisting.
 */
void plan_settle_weak_needs(struct plan *plan);

/* Sets `after` of each arc, and makes the arcs to each join agree. */
void plan_flow(struct plan *plan, enum half half);

/* What one arc does to one half, according to the last plan_flow(). */
struct change {
    bool saves_first, saves_last;
    int stores; /* or VALUE_NONE */
};
struct change plan_change(const struct plan *plan, const struct arc *arc, enum half half);

#endif
