/* Finds what an earlier profile holds in a later one of the same processes. */
#ifndef TTRACE_COUNTERPARTS_H
#define TTRACE_COUNTERPARTS_H

#include "cli/arithmetic/profile_copy.h"

/* Each array has the index in `later` of what `earlier` has at that index. Several may lead to one:
 * finished threads, for one, are folded by name. */
struct counterparts {
    struct profile *later;
    const struct profile *earlier;
    struct profile_map map;
    uint32_t *spans;
};

/* `later` gains the other's strings and sites. Where it has two nodes or spans that cannot be told
 * apart, the first gets the figures and the children of both. */
struct counterparts counterparts_find(struct profile *later, const struct profile *earlier);
void counterparts_free(struct counterparts *match);

#endif
