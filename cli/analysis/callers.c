#include "cli/analysis/callers.h"

#include "cli/base/allocate.h"
#include "cli/base/names.h"

#include <stdlib.h>

/* What a node is called, by one who asks about a category, a file or a function. */
static profile_string identity(const struct tree *tree, uint32_t node, enum view_by subject)
{
    if (subject == VIEW_CATEGORY)
        return tree->profile->nodes[node].category;
    return subject == VIEW_FILE ? tree_site(tree, node)->file : tree_site(tree, node)->name;
}

profile_string caller_category(const struct tree *tree, uint32_t node, enum view_by subject)
{
    const struct profile_node *figures = &tree->profile->nodes[node];

    return subject == VIEW_CATEGORY || tree_site(tree, node)->category ? figures->caller
                                                                       : figures->category;
}

static bool share_row(const struct tree *tree, uint32_t a, uint32_t b, enum view_by subject)
{
    return identity(tree, a, subject) == identity(tree, b, subject) &&
           (subject != VIEW_FUNCTION || tree_site(tree, a)->file == tree_site(tree, b)->file);
}

uint32_t *caller_scopes(const struct tree *tree, enum view_by subject)
{
    uint32_t *callers = allocate(tree->profile->node_count, sizeof *callers);

    for (uint32_t i = 0; i < tree->profile->node_count; i++) {
        uint32_t parent = tree->profile->nodes[i].parent;

        if (parent == PROFILE_NO_PARENT)
            callers[i] = NO_CALLER;
        else if (share_row(tree, parent, i, subject))
            callers[i] = callers[parent];
        else
            callers[i] = parent;
    }
    return callers;
}

static uint32_t scope_row(struct rows *rows, const struct tree *tree, uint32_t scope)
{
    if (scope == NO_CALLER)
        return rows_find_name(rows, NAME_NONE);
    return rows_find_function(rows, tree, tree_site(tree, scope));
}

static void add_by_caller(struct callers *callers, const struct tree *tree, const bool *chosen)
{
    struct rows *rows = &callers->view.rows;
    uint32_t *row_of = allocate(tree->profile->node_count, sizeof *row_of);
    uint32_t *scopes =
        callers->view.by == VIEW_FUNCTION ? caller_scopes(tree, callers->subject) : NULL;

    for (uint32_t i = 0; i < tree->profile->node_count; i++) {
        if (!chosen[i])
            row_of[i] = NO_ROW;
        else if (scopes)
            row_of[i] = scope_row(rows, tree, scopes[i]);
        else
            row_of[i] =
                rows_find_name(rows, tree_name(tree, caller_category(tree, i, callers->subject)));
    }
    rows_add(rows, tree, row_of, scopes);
    free(scopes);
    free(row_of);
}

void callers_add(struct callers *callers, const struct tree *tree, const struct name_match *match)
{
    bool *chosen = allocate(tree->profile->node_count, sizeof *chosen);

    for (uint32_t i = 0; i < tree->profile->node_count; i++) {
        const struct profile_node *node = &tree->profile->nodes[i];

        chosen[i] = callers->subject == VIEW_CATEGORY ? match->categories[node->category]
                                                      : match->sites[node->site];
    }
    if (view_splits_nodes(callers->view.by))
        view_add_chosen(&callers->view, tree, chosen);
    else
        add_by_caller(callers, tree, chosen);
    free(chosen);
}
