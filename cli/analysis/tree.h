/* One profile's call trees, laid out for folding: every view and export starts from this. */
#ifndef TTRACE_TREE_H
#define TTRACE_TREE_H

#include "common/profile/profile.h"

enum tree_state {
    TREE_KEPT,
    TREE_IGNORED, /* has no time and no calls, but still encloses its callees */
    TREE_OUTSIDE, /* has neither, and counts only as a caller */
};

/* What a node's place in the tree says of it. */
struct subtree {
    uint64_t total_ns; /* its self time and that of all below it */
    uint32_t size;     /* it and all below it are this many, and follow each other in `order` */
    enum tree_state state;
};

struct tree {
    struct profile *profile;
    size_t run;               /* of repeated runs, from 0 */
    bool is_window;           /* an earlier profile was subtracted */
    struct subtree *subtrees; /* for each node */
    uint32_t *order;          /* the nodes, depth first */
    uint64_t left_out_ns;     /* traced, but taken away by tree_leave_out() */
    const char **names;       /* tree_name()'s */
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

/* Whether any node has a category. */
bool tree_has_categories(const struct tree *tree);

/* "NAME (ID)", interned; the name alone where the pid or tid is made up. */
const char *name_with_id(const char *name, uint32_t id);
const char *tree_process_name(const struct tree *tree, const struct profile_process *process);

static inline const struct profile_site *tree_site(const struct tree *tree, uint32_t node)
{
    return &tree->profile->sites[tree->profile->nodes[node].site];
}

/* Takes one profile of many. The tree is gone after the call. */
typedef void tree_visitor(void *context, const struct tree *tree);

#endif
