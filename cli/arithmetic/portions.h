/* Amounts of time that are each spread over a period, in lists by owner. */
#ifndef TTRACE_PORTIONS_H
#define TTRACE_PORTIONS_H

#include "cli/arithmetic/axis.h"

/* `amount` times `part` over `whole`. It never falls as `part` grows, and is exact at both ends. So
 * the differences between its values divide an amount with nothing left over. */
static inline uint64_t scaled(uint64_t amount, uint64_t part, uint64_t whole)
{
    if (!part || part >= whole)
        return part ? amount : 0;
    if (amount == whole)
        return part;

    double share = (double)amount * ((double)part / (double)whole) + 0.5;
    return share < (double)amount ? smaller_of((uint64_t)share, amount) : amount;
}

struct portion {
    struct period period; /* never empty */
    uint64_t ns, cpu_ns;  /* the second is a part of the first, or PROFILE_UNKNOWN */
    uint32_t owner;
    uint32_t samples;    /* 0 if it is not from samples */
    profile_string wait; /* what the rest of `ns` was waited in */
};

/* All zeros is empty. */
struct portions {
    struct portion *items;
    size_t count, room;
    size_t *starts; /* once grouped: where each owner's begin, and where the last one's end */
};

void portions_add(struct portions *portions, struct portion portion);

/* Sorts them by owner. None may be added afterwards. */
void portions_group(struct portions *portions, size_t owner_count);

void portions_free(struct portions *portions);

/* Times that never go down. What lies between two neighbours is an interval. */
struct edges {
    uint64_t *times;
    size_t count;
};

/* The first edge that is later than that time, or their count. */
size_t edges_after(const struct edges *edges, uint64_t ns);

/* How the portions from a thread's samples are spread: each moment of such a portion gets a share
 * by its weight. Other portions are spread evenly. With all zeros, so are these. */
struct spread {
    struct edges edges; /* they rise, and include the ends of those portions */
    uint64_t *weights;  /* for each edge, of all the time before it; they rise too */
};

void spread_free(struct spread *spread);

/* How much of `amount`, which lies where the portion does, comes before that time. `spread` may be
 * NULL if the portion is not from samples. */
uint64_t amount_before(uint64_t amount, const struct portion *portion, const struct spread *spread,
                       uint64_t ns);

/* How much of a portion counts, for some purpose. */
typedef uint64_t portion_measure(const struct portion *portion, const void *context);

/* Fills in, for each edge, how much of the owner's portions comes before it. That does not depend
 * on the other edges. Returns how much there is in all. With no `measure`, their `ns` counts. */
uint64_t portions_before(const struct portions *portions, size_t owner, const struct spread *spread,
                         const struct edges *edges, portion_measure *measure, const void *context,
                         uint64_t *amounts);

#endif
