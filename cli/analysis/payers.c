#include "cli/analysis/payers.h"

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

profile_string payer_category(const struct tree *tree, uint32_t node, enum view_by subject)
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

uint32_t *payer_scopes(const struct tree *tree, enum view_by subject)
{
    uint32_t *payers = allocate(tree->profile->node_count, sizeof *payers);

    for (uint32_t i = 0; i < tree->profile->node_count; i++) {
        uint32_t parent = tree->profile->nodes[i].parent;

        if (parent == PROFILE_NO_PARENT)
            payers[i] = PAYER_NONE;
        else if (share_row(tree, parent, i, subject))
            payers[i] = payers[parent];
        else
            payers[i] = parent;
    }
    return payers;
}

static uint32_t scope_row(struct rows *rows, const struct tree *tree, uint32_t scope)
{
    if (scope == PAYER_NONE)
        return rows_find_name(rows, NAME_NONE);
    return rows_find_function(rows, tree, tree_site(tree, scope));
}

void payers_add(struct payers *payers, const struct tree *tree)
{
    uint32_t *row_of = allocate(tree->profile->node_count, sizeof *row_of);
    uint32_t *scopes = payers->by == VIEW_FUNCTION ? payer_scopes(tree, payers->subject) : NULL;

    for (uint32_t i = 0; i < tree->profile->node_count; i++) {
        if (tree_name(tree, identity(tree, i, payers->subject)) != payers->name)
            row_of[i] = NO_ROW;
        else if (scopes)
            row_of[i] = scope_row(&payers->rows, tree, scopes[i]);
        else
            row_of[i] = rows_find_name(&payers->rows,
                                       tree_name(tree, payer_category(tree, i, payers->subject)));
    }
    rows_add(&payers->rows, tree, row_of, scopes);
    free(scopes);
    free(row_of);
}
