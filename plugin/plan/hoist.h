/* Moves the stores of one half to where they are fewer, or run less often. */
#ifndef TTRACE_PLAN_HOIST_H
#define TTRACE_PLAN_HOIST_H

#include "plugin/plan/graph.h"

void plan_hoist(struct plan *plan, enum half half);

#endif
