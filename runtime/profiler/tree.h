/* A thread's call tree: finding its nodes, and making them within the caps. */
#ifndef TTRACE_TREE_H
#define TTRACE_TREE_H

#include "runtime/profiler/profiler.h"

/* How many nodes the process may have before one of each sort is refused. */
enum tree_need {
    TREE_OPTIONAL = 1 << 19, /* a detail, or a finished thread's own tree */
    TREE_PATH = 1 << 20,
    TREE_SITE = 5 << 18, /* a site's one node without its callers, a sample or a span */
    TREE_FOLD = 6 << 18,
};

bool tree_has_room(enum tree_need need);

/* A node's `key` is its site, or one of these plus the id of its detail. */
#define TREE_DETAIL_KEY (1U << 31)
#define TREE_WAIT_KEY (1U << 30)
/* Or it is one of these plus its site: a task, or the site's time in the OpenMP library. */
#define TREE_TASK_KEY (1U << 28)
#define TREE_OPENMP_KEY (1U << 27)
/* No node's: with one of origin.c's paths, it stands for the node at that path's end. */
#define TREE_PATH_KEY (1U << 29)

static inline uint32_t tree_site_of(uint32_t key)
{
    return key & ~(TREE_TASK_KEY | TREE_OPENMP_KEY);
}

static inline uint64_t tree_key(recording_ref parent, uint32_t key)
{
    return (uint64_t)parent << 32 | key;
}

/* The context inside a scope of `site`, which may have TREE_OPENMP_KEY, as in the next function. */
uint32_t tree_inner_context(uint32_t site, uint32_t context);

/* The node of a scope of `site` that opens in `parent` and finds `context` in the word. Direct
 * recursion stays in `parent`. Past the cap a new path goes to a child of the root. 0 if even that
 * has no room. */
recording_ref tree_scope_node(struct profiler *profiler, recording_ref parent, uint32_t site,
                              uint32_t context);

/* Finds or makes a child with exactly this key and context. 0 if there is no room. */
recording_ref tree_child(struct profiler *profiler, recording_ref parent,
                         enum recording_node_kind kind, uint32_t key, uint32_t context,
                         enum tree_need need);

/* The same, for a caller that holds the lock. */
recording_ref tree_child_locked(struct profiler *profiler, recording_ref parent,
                                enum recording_node_kind kind, uint32_t key, uint32_t context,
                                enum tree_need need);

/* Lets the hook find a node by what it knows, which need not be what the node is keyed by. */
void tree_add_shortcut(struct profiler *profiler, recording_ref parent, uint32_t key,
                       uint32_t context, recording_ref node);

/* The rest need the lock. */

/* Gives a profiler a new thread record, whose tree is a root. False if there is no room. */
bool tree_plant(struct profiler *profiler);

/* Cuts the tree of a thread that has gone back to its root. Its next nodes reuse the room. */
void tree_cut_back(struct profiler *profiler);

/* Whether a number, which may be any, refers to a node of this tree that self time can go to. */
bool tree_has_scope(const struct profiler *profiler, recording_ref ref);

/* In a forked child. */
void tree_forget_all(void);

#endif
