/* The call trees of all threads and processes, merged into one. */
#ifndef TTRACE_CALL_PATHS_H
#define TTRACE_CALL_PATHS_H

#include "cli/analysis/tree.h"
#include "cli/base/key_set.h"

#define CALL_PATH_NO_PARENT UINT32_MAX

/* Siblings differ in name, file, category, caller or `sampled`. Details are folded into their
 * scopes. The strings are interned (names.h), and NAME_NONE where there is none. */
struct call_path {
    const char *name, *file;
    const char *category;
    const char *caller; /* the nearest enclosing category other than `category` */
    uint32_t line;
    uint32_t parent; /* an earlier path, or CALL_PATH_NO_PARENT */
    struct figures figures;
    uint64_t total_ns; /* of wall time, with all paths below it */
    bool sampled;      /* a sampled function, which calls no other */
};

/* All zeros is empty. The self times add up to the traced time; some paths may have none. With
 * --under, the paths start at that scope. */
struct call_paths {
    struct call_path *paths;
    size_t count;
    struct key_set keys;
    bool with_waits; /* set it first: a path's waiting goes to leaves such as "[futex]" below it */
};

void call_paths_add(struct call_paths *paths, const struct tree *tree);

/* Also returns each node's path, or CALL_PATH_NO_PARENT if it is outside. The caller frees them. */
uint32_t *call_paths_add_indexed(struct call_paths *paths, const struct tree *tree);

void call_paths_free(struct call_paths *paths);

#endif
