/* A parent comes before its children, so one pass in either direction takes the place of recursion.
 */
#include "cli/analysis/tree.h"

#include "cli/base/allocate.h"
#include "cli/base/names.h"
#include "common/trace/trace_format.h"

#include <stdlib.h>

static void measure_subtrees(struct tree *tree)
{
    for (size_t i = tree->profile->node_count; i-- > 0;) {
        uint32_t parent = tree->profile->nodes[i].parent;

        tree->subtrees[i].size++;
        if (parent != PROFILE_NO_PARENT)
            tree->subtrees[parent].size += tree->subtrees[i].size;
    }
}

static void order_nodes(struct tree *tree)
{
    size_t count = tree->profile->node_count;
    uint32_t *next_child = allocate(count, sizeof *next_child), next_root = 0;

    for (uint32_t i = 0; i < count; i++) {
        uint32_t parent = tree->profile->nodes[i].parent;
        uint32_t *next = parent == PROFILE_NO_PARENT ? &next_root : &next_child[parent];

        tree->order[*next] = i;
        next_child[i] = *next + 1;
        *next += tree->subtrees[i].size;
    }
    free(next_child);
}

struct tree tree_of(struct profile *profile)
{
    struct tree tree = {
        .profile = profile,
        .subtrees = allocate(profile->node_count, sizeof *tree.subtrees),
        .order = allocate(profile->node_count, sizeof *tree.order),
        .names = allocate(profile_string_count(profile), sizeof *tree.names),
    };

    measure_subtrees(&tree);
    order_nodes(&tree);
    tree_sum(&tree);
    return tree;
}

void tree_free(struct tree *tree)
{
    free(tree->subtrees);
    free(tree->order);
    free(tree->names);
}

void tree_leave_out(struct tree *tree, uint32_t node, enum tree_state state)
{
    struct profile_node *figures = &tree->profile->nodes[node];

    tree->left_out_ns += figures->figures.self_ns;
    figures->figures.self_ns = 0;
    figures->figures.estimated = false;
    if (figures->figures.calls != PROFILE_UNKNOWN)
        figures->figures.calls = 0;
    tree->subtrees[node].state = state;
}

void tree_sum(struct tree *tree)
{
    const struct profile_node *nodes = tree->profile->nodes;

    for (size_t i = 0; i < tree->profile->node_count; i++)
        tree->subtrees[i].total_ns = nodes[i].figures.self_ns;
    for (size_t i = tree->profile->node_count; i-- > 0;) {
        if (nodes[i].parent != PROFILE_NO_PARENT)
            tree->subtrees[nodes[i].parent].total_ns += tree->subtrees[i].total_ns;
    }
}

const char *tree_name(const struct tree *tree, profile_string string)
{
    if (!string)
        return NAME_NONE;
    if (!tree->names[string])
        tree->names[string] = name_intern(profile_text(tree->profile, string));
    return tree->names[string];
}

const char *tree_name_or(const struct tree *tree, profile_string string, const char *otherwise)
{
    return string ? tree_name(tree, string) : otherwise;
}

const char *name_with_id(const char *name, uint32_t id)
{
    bool is_made_up =
        id >= TRACE_FIRST_MADE_UP_ID && id < TRACE_FIRST_MADE_UP_ID + TRACE_MADE_UP_IDS;

    return is_made_up ? name_intern(name) : name_printf("%s (%u)", name, id);
}

const char *tree_process_name(const struct tree *tree, const struct profile_process *process)
{
    return name_with_id(tree_name_or(tree, process->name, "process"), process->pid);
}

bool tree_has_categories(const struct tree *tree)
{
    for (size_t i = 0; i < tree->profile->node_count; i++) {
        if (tree->profile->nodes[i].category)
            return true;
    }
    return false;
}
