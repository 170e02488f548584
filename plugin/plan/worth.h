/* The second stage: gives needs to the work that is worth a store. */
#ifndef TTRACE_PLAN_WORTH_H
#define TTRACE_PLAN_WORTH_H

#include "plugin/plan/graph.h"

void plan_weigh_work(struct plan *plan);

#endif
