/* The last stage: turns what the planner found into the list for the back end. */
#ifndef TTRACE_PLAN_ACTIONS_H
#define TTRACE_PLAN_ACTIONS_H

#include "plugin/plan/graph.h"

void plan_list_actions(struct plan *plan);

#endif
