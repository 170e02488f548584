#include "cli/analysis/rows.h"

#include "cli/base/allocate.h"
#include "cli/base/names.h"
#include "common/base/array.h"

#include <stdlib.h>
#include <string.h>

struct row_sum {
    struct row row;
    /* Where the last subtree that went into the total ends, counting the nodes of all profiles.
     * A node before that is recursion. */
    uint64_t covered_until;
    uint64_t category_ns; /* spent in row.category */
    bool used;
};

uint32_t rows_find(struct rows *rows, const struct key *key, const struct row *label)
{
    size_t count = key_set_count(&rows->keys);
    uint32_t index = key_set_add(&rows->keys, key);

    if (index == count) {
        rows->sums = allocate_next(rows->sums, count, sizeof *rows->sums);
        rows->sums[index].row = *label;
    }
    return index;
}

uint32_t rows_find_name(struct rows *rows, const char *name)
{
    return rows_find(rows, &(struct key){.names = {name}}, &(struct row){.name = name, .rank = -1});
}

uint32_t rows_find_function(struct rows *rows, const struct tree *tree,
                            const struct profile_site *site)
{
    struct row label = {.name = tree_name(tree, site->name),
                        .category = NAME_NONE,
                        .file = tree_name_or(tree, site->file, NULL),
                        .rank = -1};
    uint32_t index = rows_find(rows, &(struct key){.names = {label.name, label.file}}, &label);
    struct row *row = &rows->sums[index].row;

    /* Overloads share a row; its line must not depend on the order of the input. */
    if (site->line && (!row->line || site->line < row->line))
        row->line = site->line;
    return index;
}

static void credit_category(struct rows *rows, uint32_t index, const char *category, uint64_t ns)
{
    struct row_sum *sum = &rows->sums[index];
    size_t count = key_set_count(&rows->category_keys);
    uint32_t at = key_set_add(&rows->category_keys, &(struct key){{category}, index});

    if (at == count)
        rows->category_ns = allocate_next(rows->category_ns, count, sizeof *rows->category_ns);
    rows->category_ns[at] += ns;
    if (rows->category_ns[at] >= sum->category_ns) {
        sum->category_ns = rows->category_ns[at];
        sum->row.category = category;
    }
}

static void add_node(struct row_sum *sum, const struct profile_node *node,
                     const struct subtree *subtree, uint64_t position)
{
    struct row *row = &sum->row;

    row->self_ns += node->figures.self_ns;
    row->estimated |= node->figures.estimated;
    sum->used |= subtree->state == TREE_KEPT;
    if (node->kind == PROFILE_SAMPLED) {
        /* A detail's calls are those of its scopes, however samples divide their time. */
        if (!row->detail)
            row->calls = row->total_ns = PROFILE_UNKNOWN;
        return;
    }

    row->calls = add_known(row->calls, node->figures.calls);
    if (position >= sum->covered_until) {
        sum->covered_until = position + subtree->size;
        row->total_ns = node->kind == PROFILE_DETAIL ? PROFILE_UNKNOWN
                                                     : add_known(row->total_ns, subtree->total_ns);
    }
}

void rows_add(struct rows *rows, const struct tree *tree, const uint32_t *row_of,
              const uint32_t *named_after)
{
    for (size_t position = 0; position < tree->profile->node_count; position++) {
        uint32_t i = tree->order[position], index = row_of[i];
        const struct profile_node *node = &tree->profile->nodes[i];
        const struct subtree *subtree = &tree->subtrees[i];

        if (index == NO_ROW || subtree->state == TREE_OUTSIDE)
            continue;
        if (!subtree->total_ns && (!node->figures.calls || node->figures.calls == PROFILE_UNKNOWN))
            continue;
        add_node(&rows->sums[index], node, subtree, rows->nodes_seen + position);
        if (rows->sums[index].row.category) {
            profile_string category =
                tree->profile->nodes[named_after ? named_after[i] : i].category;

            credit_category(rows, index, tree_name(tree, category), node->figures.self_ns);
        }
    }
    rows->nodes_seen += tree->profile->node_count;
}

void rows_keep(struct rows *rows, uint32_t index)
{
    rows->sums[index].used = true;
}

const struct row *rows_at(const struct rows *rows, uint32_t index)
{
    return &rows->sums[index].row;
}

int row_compare_names(const struct row *a, const struct row *b)
{
    const char *left[] = {a->name, a->file, a->host}, *right[] = {b->name, b->file, b->host};
    int order = 0;

    for (size_t i = 0; !order && i < sizeof left / sizeof *left; i++)
        order = strcmp(left[i] ? left[i] : "", right[i] ? right[i] : "");
    return order;
}

static int longest_first(const void *left, const void *right)
{
    const struct row *a = left, *b = right;

    return a->self_ns != b->self_ns ? ARRAY_COMPARE(b->self_ns, a->self_ns)
                                    : row_compare_names(a, b);
}

struct row_list rows_sorted(const struct rows *rows)
{
    struct row_list list = {allocate(key_set_count(&rows->keys), sizeof *list.rows), 0, 0};

    for (size_t i = 0; i < key_set_count(&rows->keys); i++) {
        if (rows->sums[i].used) {
            list.rows[list.count++] = rows->sums[i].row;
            list.self_ns += rows->sums[i].row.self_ns;
        }
    }
    qsort(list.rows, list.count, sizeof *list.rows, longest_first);
    return list;
}

void rows_free(struct rows *rows)
{
    key_set_free(&rows->keys);
    key_set_free(&rows->category_keys);
    free(rows->sums);
    free(rows->category_ns);
    *rows = (struct rows){0};
}
