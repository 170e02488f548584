/* When each node of a profile had its time: all of its figures, laid out along the axis.
 *
 * A node's figures are the books, and samples and the timeline are only evidence. A node's time
 * goes where it was seen, as far as the evidence can carry it. What is left over, such as calls too
 * short for the timeline, is spread evenly over the nearest *pool* that has room for it:
 *
 *   1. the slack of the scopes around it, innermost first: the time in their long calls that was
 *      not their own, or that samples gave to nodes beyond their figures;
 *   2. the slack that is left anywhere on its thread, and the gaps between samples in long calls;
 *   3. the other time in which nothing was seen on its thread;
 *   4. its thread's whole life.
 *
 * The map is fixed before any window is, so adjacent windows add up exactly. time_shares.h and
 * blur.h read it. It stays good when the profile's figures, categories or timeline are changed. */
#ifndef TTRACE_TIME_MAP_H
#define TTRACE_TIME_MAP_H

#include "cli/arithmetic/portions.h"

/* Parts of a whole are counted in these. */
#define WHOLE_PART (UINT64_C(1) << 52)

struct mapped_node {
    struct figures figures; /* of the whole run */
    uint32_t thread;
    uint64_t seen_ns, samples; /* its evidence */
    uint64_t bearable_ns;      /* how much time that can carry */
    uint64_t left_ns;          /* its time that goes to pools */
    uint64_t own_pool_part;    /* of that, what stays in its own slack: recursion */
};

struct pool {
    uint32_t next;      /* the pool for what finds no room here; the last has NO_POOL */
    uint32_t thread;    /* whose time it is */
    uint64_t room_ns;   /* the sum of its portions */
    uint64_t used_ns;   /* by nodes */
    uint64_t kept_part; /* of what comes here from below, what stays */
};

#define NO_POOL UINT32_MAX

/* The first pools are the nodes' own. Each thread then has these. */
enum thread_pool { POOL_SPARE, POOL_UNSEEN, POOL_LIFE, THREAD_POOLS };

struct mapped_thread {
    struct period life;
    uint64_t untraced_ns, untraced_cpu_ns;
    uint64_t spacing_ns; /* the mean time that a sample stands for; 0 if it has none */
    struct spread spread;
    bool has_sampled_nodes, is_folded;
};

struct time_map {
    struct axis axis;
    struct mapped_node *nodes;
    struct mapped_thread *threads;
    struct pool *pools;
    size_t node_count, thread_count, pool_count;
    struct portions seen, calls; /* by node, as in evidence.h */
    struct portions room;        /* by pool */
    struct profile_wait *waits;  /* by node */
    size_t *wait_starts;
};

/* The profile must have been read with its events, which this sorts. */
struct time_map time_map_of(struct profile *profile, const struct axis *axis);

/* All zeros is allowed. */
void time_map_free(struct time_map *map);

static inline uint32_t thread_pool(const struct time_map *map, uint32_t thread,
                                   enum thread_pool pool)
{
    return (uint32_t)map->node_count + thread * THREAD_POOLS + pool;
}

/* The edges of the intervals, cut to the window. The first and the last are the window's own, so
 * that nothing falls outside. The caller frees the times. */
struct edges time_map_edges(const struct time_map *map, const struct intervals *intervals);

/* The time that each of the portion's samples stands for; 0 if it has none. */
uint64_t portion_spacing(const struct portion *portion);

#endif
