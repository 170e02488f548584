#include "cli/analysis/call_paths.h"

#include "cli/base/allocate.h"

#include <stdlib.h>

static uint32_t find_path(struct call_paths *paths, const struct tree *tree, uint32_t index,
                          uint32_t parent)
{
    const struct profile_node *node = &tree->profile->nodes[index];
    const struct profile_site *site = tree_site(tree, index);
    struct call_path path = {
        .name = tree_name(tree, site->name),
        .file = tree_name(tree, site->file),
        .category = tree_name(tree, node->category),
        .caller = tree_name(tree, node->caller),
        .line = site->line,
        .parent = parent,
        .sampled = node->kind == PROFILE_SAMPLED,
    };
    struct key key = {{path.name, path.file, path.category, path.caller},
                      (uint64_t)parent << 1 | path.sampled};
    uint32_t at = key_set_add(&paths->keys, &key);

    if (at == paths->count) {
        paths->paths = allocate_next(paths->paths, paths->count, sizeof *paths->paths);
        paths->paths[paths->count++] = path;
    }
    return at;
}

uint32_t *call_paths_add_indexed(struct call_paths *paths, const struct tree *tree)
{
    uint32_t *path_of = allocate(tree->profile->node_count, sizeof *path_of);

    for (uint32_t i = 0; i < tree->profile->node_count; i++) {
        const struct profile_node *node = &tree->profile->nodes[i];
        uint32_t parent =
            node->parent == PROFILE_NO_PARENT ? CALL_PATH_NO_PARENT : path_of[node->parent];
        bool folded = node->kind == PROFILE_DETAIL && parent != CALL_PATH_NO_PARENT;

        if (tree->subtrees[i].state == TREE_OUTSIDE) {
            path_of[i] = CALL_PATH_NO_PARENT;
            continue;
        }
        path_of[i] = folded ? parent : find_path(paths, tree, i, parent);

        struct call_path *path = &paths->paths[path_of[i]];
        path->self_ns += node->figures.self_ns;
        path->total_ns += folded ? 0 : tree->subtrees[i].total_ns;
        path->calls = add_known(path->calls, node->figures.calls);
        path->estimated |= node->figures.estimated;
    }
    return path_of;
}

void call_paths_add(struct call_paths *paths, const struct tree *tree)
{
    free(call_paths_add_indexed(paths, tree));
}

void call_paths_free(struct call_paths *paths)
{
    free(paths->paths);
    key_set_free(&paths->keys);
    *paths = (struct call_paths){0};
}
