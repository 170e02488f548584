/* One profile's call trees, laid out for folding: every view and export starts from this. */
#ifndef TTRACE_TREE_H
#define TTRACE_TREE_H

#include "cli/arithmetic/time_map.h"

enum tree_state {
    TREE_KEPT,
    TREE_IGNORED, /* has no time and no calls, but still encloses its callees */
    TREE_OUTSIDE, /* has neither, and counts only as a caller */
};

/* A node with all below it. */
struct subtree {
    uint64_t total_ns[TIME_KINDS]; /* their self times; as figures_time() has them */
    uint32_t size;                 /* they are this many, and follow each other in `order` */
    enum tree_state state;         /* of the node itself */
};

static inline void totals_add(uint64_t sum_ns[TIME_KINDS], const uint64_t part_ns[TIME_KINDS])
{
    for (enum time_kind time = 0; time < TIME_KINDS; time++)
        sum_ns[time] = add_known(sum_ns[time], part_ns[time]);
}

struct tree_thread {
    struct figures untraced; /* its lifetime, less the time of its nodes */
    bool is_left_out;        /* and so are all its nodes */
};

struct tree {
    struct profile *profile;
    size_t run;     /* of repeated runs, from 0 */
    bool is_window; /* it is a part of the run: by --since, --from or --until */
    /* Where the nodes had their time, or NULL if that was not asked for; and with it, the part of
     * the axis that the whole input shows. */
    const struct time_map *time_map;
    struct period shown;
    bool is_by_interval;         /* it is shown so */
    bool is_cut;                 /* to the map's window */
    struct subtree *subtrees;    /* for each node */
    uint32_t *order;             /* the nodes, depth first */
    struct tree_thread *threads; /* for each thread */
    struct figures left_out;     /* traced, but taken away by tree_leave_out() */
    const char **names;          /* tree_name()'s */
};

/* Keeps every node. The profile must outlive the tree, and get no more nodes or strings. */
struct tree tree_of(struct profile *profile);
void tree_free(struct tree *tree);

/* Takes a node's time and calls away. Totals are stale until tree_sum(). */
void tree_leave_out(struct tree *tree, uint32_t node, enum tree_state state);
void tree_sum(struct tree *tree);

/* The string as an interned name (names.h); NAME_NONE for the empty one. */
const char *tree_name(const struct tree *tree, profile_string string);
const char *tree_name_or(const struct tree *tree, profile_string string, const char *otherwise);

/* Whether a node has any calls, or any time in or below it, to show. */
bool tree_node_is_used(const struct tree *tree, uint32_t node);

/* For each thread, whether it is left out. The caller frees them. */
bool *tree_threads_left_out(const struct tree *tree);

/* Whether any node has a category. */
bool tree_has_categories(const struct tree *tree);

/* "NAME (ID)", interned; the name alone where the pid or tid is made up. */
const char *name_with_id(const char *name, uint32_t id);
const char *tree_thread_name(const struct tree *tree, const struct profile_thread *thread);
const char *tree_process_name(const struct tree *tree, const struct profile_process *process);

static inline const struct profile_site *tree_site(const struct tree *tree, uint32_t node)
{
    return &tree->profile->sites[tree->profile->nodes[node].site];
}

/* Takes the part of a node's time that was waited in one thing. `wait` is interned. */
typedef void wait_visitor(void *context, uint32_t node, const char *wait,
                          const struct figures *figures);

/* Visits all waiting that is known and not left out. */
void tree_visit_waits(const struct tree *tree, wait_visitor *visitor, void *context);

/* Takes one profile of many. The tree is gone after the call. */
typedef void tree_visitor(void *context, const struct tree *tree);

#endif
