/* The first stage: what the word has to be at each call, hook and exit. */
#ifndef TTRACE_PLAN_NEEDS_H
#define TTRACE_PLAN_NEEDS_H

#include "plugin/plan/graph.h"

/* Gives each origin its place, and each of those nodes its needs. */
void plan_find_needs(struct plan *plan);

/* Whether a half that holds `value` meets the need. */
bool plan_accepts(const struct plan *plan, struct need need, int value);

/* Makes a node of work need the word of its own place. */
void plan_need_place(struct plan *plan, struct node *node);

#endif
