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
};

/* Maps the processes, threads, nodes, spans, latencies and buckets. `later` gains the other's
 * strings and sites. Where it has two rows that cannot be told apart, the first gets the figures of
 * both, and all that referred to the second. The caller frees the map. */
struct counterparts counterparts_find(struct profile *later, const struct profile *earlier);

#endif
