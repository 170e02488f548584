/* A profile's nodes depth first, and totals that count a recursion once. */
#ifndef TTRACE_CALL_ORDER_H
#define TTRACE_CALL_ORDER_H

#include "common/profile/profile.h"

/* Fills `order` with the nodes, each followed by all that are below it, and `sizes` with how many
 * those are for each node, itself included. False if memory ran out. */
bool call_order(const struct profile *profile, uint32_t *order, uint32_t *sizes);

/* For a walk in that order: whether the node at `position` adds to a total, and is not below one
 * that has done so. Each total has a `covered_until` of its own, which starts at 0. */
static inline bool adds_to_total(uint64_t *covered_until, uint64_t position, uint32_t size)
{
    if (position < *covered_until)
        return false;
    *covered_until = position + size;
    return true;
}

#endif
