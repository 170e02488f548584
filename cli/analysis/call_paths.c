#include "cli/analysis/call_paths.h"

#include "cli/base/allocate.h"
#include "cli/base/names.h"

#include <stdlib.h>

static uint32_t find_or_add(struct call_paths *paths, struct call_path path)
{
    struct key key = {{path.name, path.file, path.category, path.caller},
                      (uint64_t)path.parent << 1 | path.sampled};
    uint32_t at = KEY_SET_PUT(&paths->keys, &key, paths->paths, &path);

    paths->count = key_set_count(&paths->keys);
    return at;
}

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

    return find_or_add(paths, path);
}

struct placed_paths {
    struct call_paths *paths;
    const uint32_t *path_of;
};

static void move_to_leaf(void *context, uint32_t node, const char *wait,
                         const struct figures *figures)
{
    const struct placed_paths *placed = context;
    struct call_path *waiter = &placed->paths->paths[placed->path_of[node]];

    waiter->figures.self_ns -= figures->self_ns;

    uint32_t leaf = find_or_add(placed->paths, (struct call_path){.name = name_printf("[%s]", wait),
                                                                  .file = NAME_NONE,
                                                                  .category = waiter->category,
                                                                  .caller = waiter->caller,
                                                                  .parent = placed->path_of[node]});
    figures_add(&placed->paths->paths[leaf].figures, figures);
    placed->paths->paths[leaf].total_ns += figures->self_ns;
}

uint32_t *call_paths_add_indexed(struct call_paths *paths, const struct tree *tree)
{
    uint32_t *path_of = allocate(tree->profile->node_count, sizeof *path_of);

    for (uint32_t i = 0; i < tree->profile->node_count; i++) {
        const struct profile_node *node = &tree->profile->nodes[i];
        uint32_t parent =
            node->parent == PROFILE_NO_PARENT ? CALL_PATH_NO_PARENT : path_of[node->parent];
        bool is_detail = node->kind == PROFILE_DETAIL && parent != CALL_PATH_NO_PARENT;

        if (tree->subtrees[i].state == TREE_OUTSIDE) {
            path_of[i] = CALL_PATH_NO_PARENT;
            continue;
        }
        path_of[i] = is_detail ? parent : find_path(paths, tree, i, parent);

        struct call_path *path = &paths->paths[path_of[i]];
        figures_add(&path->figures, &node->figures);
        path->total_ns += is_detail ? 0 : tree->subtrees[i].total_ns[TIME_WALL];
    }
    if (paths->with_waits)
        tree_visit_waits(tree, move_to_leaf, &(struct placed_paths){paths, path_of});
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
