#include "cli/analysis/rows.h"

#include "cli/analysis/row_variance.h"
#include "cli/base/allocate.h"
#include "cli/base/names.h"
#include "common/base/array.h"
#include "common/profile/call_order.h"

#include <stdlib.h>
#include <string.h>

struct row_sum {
    struct row row;
    uint64_t covered_until; /* for adds_to_total(), counting the nodes of all profiles */
    bool used;
};

uint32_t rows_find(struct rows *rows, const struct key *key, const struct row *label)
{
    uint32_t index = key_set_find(&rows->keys, key);

    return index != KEY_ABSENT
               ? index
               : KEY_SET_PUT(&rows->keys, key, rows->sums, &(struct row_sum){.row = *label});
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

static void add_to_part(struct part_set *set, uint32_t row, const char *name,
                        const struct figures *figures)
{
    struct key key = {{name}, row};
    struct row_part fresh = {.row = row, .name = name};
    uint32_t at = KEY_SET_PUT(&set->keys, &key, set->parts, &fresh);

    figures_add(&set->parts[at].figures, figures);
}

static void forget_total(struct row *row)
{
    for (enum time_kind time = 0; time < TIME_KINDS; time++)
        row->total_ns[time] = PROFILE_UNKNOWN;
}

/* `sequence` counts the nodes of all profiles, depth first. */
static void add_node(struct row_sum *sum, const struct profile_node *node,
                     const struct subtree *subtree, uint64_t sequence,
                     const struct row_variance *variance)
{
    struct row *row = &sum->row;
    struct figures figures = node->figures;

    memcpy(figures.variance, variance->of, sizeof figures.variance);
    /* A detail's calls are those of its scopes, however samples divide their time. */
    if (row->detail && node->kind == PROFILE_SAMPLED)
        figures.calls = 0;
    else if (node->kind == PROFILE_SAMPLED)
        forget_total(row);
    figures_add(&row->figures, &figures);
    sum->used |= subtree->state == TREE_KEPT;

    if (node->kind == PROFILE_SAMPLED ||
        !adds_to_total(&sum->covered_until, sequence, subtree->size))
        return;
    if (node->kind == PROFILE_DETAIL)
        forget_total(row);
    else
        totals_add(row->total_ns, subtree->total_ns);
}

struct placed_waits {
    struct rows *rows;
    const uint32_t *row_of;
};

static void add_wait(void *context, uint32_t node, const char *wait, const struct figures *figures)
{
    const struct placed_waits *placed = context;

    if (placed->row_of[node] != NO_ROW)
        add_to_part(&placed->rows->waits, placed->row_of[node], wait, figures);
}

void rows_add(struct rows *rows, const struct tree *tree, const uint32_t *row_of,
              const uint32_t *named_after)
{
    const struct profile_node *nodes = tree->profile->nodes;
    struct row_variance *variances = row_variances(tree, row_of);

    for (size_t at = 0; at < tree->profile->node_count; at++) {
        uint32_t i = tree->order[at], index = row_of[i];

        if (index == NO_ROW || tree->subtrees[i].state == TREE_OUTSIDE ||
            !tree_node_is_used(tree, i))
            continue;
        add_node(&rows->sums[index], &nodes[i], &tree->subtrees[i], rows->nodes_seen + at,
                 &variances[i]);

        uint32_t namer = named_after && named_after[i] != PROFILE_NO_PARENT ? named_after[i] : i;
        add_to_part(&rows->categories, index, tree_name(tree, nodes[namer].category),
                    &nodes[i].figures);
    }
    free(variances);
    rows->nodes_seen += tree->profile->node_count;
    tree_visit_waits(tree, add_wait, &(struct placed_waits){rows, row_of});
}

void rows_add_part(struct rows *rows, uint32_t index, const char *category,
                   const struct figures *figures)
{
    struct row *row = &rows->sums[index].row;

    figures_add(&row->figures, figures);
    forget_total(row);
    add_to_part(&rows->categories, index, category, figures);
    rows_keep(rows, index);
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

    for (size_t i = 0; !order && i < ARRAY_COUNT(left); i++)
        order = strcmp(left[i] ? left[i] : "", right[i] ? right[i] : "");
    return order;
}

static int compare_times(const struct figures *a, const struct figures *b, enum time_kind time)
{
    int order = ARRAY_COMPARE(figures_time(b, time), figures_time(a, time));

    return order ? order : ARRAY_COMPARE(b->self_ns, a->self_ns);
}

static int row_order(const void *left, const void *right, void *time)
{
    const struct row *a = left, *b = right;
    int order = ARRAY_COMPARE(a->period.start_ns, b->period.start_ns);

    order = order ? order : compare_times(&a->figures, &b->figures, *(enum time_kind *)time);
    return order ? order : row_compare_names(a, b);
}

static int part_order(const void *left, const void *right, void *time)
{
    const struct row_part *a = left, *b = right;
    int order = ARRAY_COMPARE(a->row, b->row);

    order = order ? order : compare_times(&a->figures, &b->figures, *(enum time_kind *)time);
    return order ? order : strcmp(a->name, b->name);
}

/* A copy by row, which ends with a part of NO_ROW. */
static struct row_part *parts_sorted(const struct part_set *set, enum time_kind time)
{
    size_t count = key_set_count(&set->keys);
    struct row_part *parts = allocate(count + 1, sizeof *parts);

    for (size_t i = 0; i < count; i++)
        parts[i] = set->parts[i];
    qsort_r(parts, count, sizeof *parts, part_order, &time);
    parts[count].row = NO_ROW;
    return parts;
}

/* The parts of a row, which follow those of the row before it. */
static struct row_parts next_parts(struct row_parts before, uint32_t row)
{
    struct row_parts own = {before.parts + before.count, 0};

    while (own.parts[own.count].row == row)
        own.count++;
    return own;
}

struct row_list rows_sorted(const struct rows *rows, enum time_kind time)
{
    struct row_list list = {.rows = allocate(key_set_count(&rows->keys), sizeof *list.rows),
                            .time = time,
                            .categories = parts_sorted(&rows->categories, time),
                            .waits = parts_sorted(&rows->waits, TIME_WAIT)};
    struct row_parts categories = {list.categories, 0}, waits = {list.waits, 0};

    for (uint32_t i = 0; i < key_set_count(&rows->keys); i++) {
        struct row row = rows->sums[i].row;

        row.categories = categories = next_parts(categories, i);
        row.waits = waits = next_parts(waits, i);
        if (row.category && categories.count)
            row.category = categories.parts[0].name;
        if (rows->sums[i].used) {
            list.rows[list.count++] = row;
            figures_add(&list.sum, &row.figures);
        }
    }
    qsort_r(list.rows, list.count, sizeof *list.rows, row_order, &time);
    return list;
}

void row_list_free(struct row_list *list)
{
    free(list->rows);
    free(list->categories);
    free(list->waits);
}

static void part_set_free(struct part_set *set)
{
    key_set_free(&set->keys);
    free(set->parts);
}

void rows_free(struct rows *rows)
{
    key_set_free(&rows->keys);
    free(rows->sums);
    part_set_free(&rows->categories);
    part_set_free(&rows->waits);
    *rows = (struct rows){0};
}
