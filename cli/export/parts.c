#include "cli/export/parts.h"

#include "cli/analysis/callers.h"
#include "cli/base/allocate.h"
#include "cli/base/names.h"

#include <stdlib.h>

/* A tree, and for each of its nodes the rows of its thread and its process. */
struct placed_tree {
    const struct tree *tree;
    uint32_t *threads, *processes;
};

/* A function's name, and the first file that had a function of that name. */
struct first_file {
    const char *key, *file;
};

static void add_slice(struct slices *slices, struct slice slice, const struct profile_node *node)
{
    size_t known = key_set_count(&slices->keys);
    uint32_t index =
        key_set_add(&slices->keys, &(struct key){{slice.part, slice.name, slice.place}, slice.id});

    if (index == known) {
        slices->slices = allocate_next(slices->slices, known, sizeof *slices->slices);
        slices->slices[index] = slice;
    }
    slices->slices[index].self_ns += node->figures.self_ns;
    slices->slices[index].estimated |= node->figures.estimated;
}

static struct slice lane_slice(const char *part, const struct view *view, uint32_t index)
{
    const struct row *row = rows_at(&view->rows, index);

    return (struct slice){.part = part, .name = row->name, .place = row->host, .id = index};
}

static void add_node(const struct parts *parts, struct slices *slices,
                     const struct placed_tree *placed, uint32_t index, const char *part,
                     const char *payer)
{
    const struct tree *tree = placed->tree;
    const struct profile_site *site = tree_site(tree, index);
    const struct slice cuts[SLICINGS] = {
        [SLICE_WHOLE] = {.part = part, .name = part},
        [SLICE_FUNCTION] = {.part = part,
                            .name = tree_name(tree, site->name),
                            .place = tree_name_or(tree, site->file, NULL)},
        [SLICE_PAYER] = {.part = part, .name = payer},
        [SLICE_THREAD] = lane_slice(part, &parts->threads, placed->threads[index]),
        [SLICE_PROCESS] = lane_slice(part, &parts->processes, placed->processes[index]),
    };

    for (size_t i = 0; i < SLICINGS; i++) {
        if (i != SLICE_FUNCTION || slices == parts->of_categories)
            add_slice(&slices[i], cuts[i], &tree->profile->nodes[index]);
    }
}

static void add_by_category(struct parts *parts, const struct placed_tree *placed)
{
    const struct tree *tree = placed->tree;

    for (uint32_t i = 0; i < tree->profile->node_count; i++) {
        const struct profile_node *node = &tree->profile->nodes[i];

        if (node->figures.self_ns)
            add_node(parts, parts->of_categories, placed, i, tree_name(tree, node->category),
                     tree_name(tree, caller_category(tree, i, VIEW_CATEGORY)));
    }
}

/* Of functions that share a name, all but the first have their file in their part's name. */
static const char *function_part(struct parts *parts, const struct tree *tree, uint32_t node)
{
    const struct profile_site *site = tree_site(tree, node);
    const char *name = tree_name(tree, site->name), *file = tree_name(tree, site->file);
    struct first_file *first = allocated(record_set_get(&parts->first_files, &name));

    if (!first->file)
        first->file = file;
    return first->file == file ? name : name_printf("%s (%s)", name, file);
}

static void add_by_function(struct parts *parts, const struct placed_tree *placed)
{
    const struct tree *tree = placed->tree;
    uint32_t *payers = caller_scopes(tree, VIEW_FUNCTION);

    for (uint32_t i = 0; i < tree->profile->node_count; i++) {
        if (tree->profile->nodes[i].figures.self_ns)
            add_node(parts, parts->of_functions, placed, i, function_part(parts, tree, i),
                     payers[i] == NO_CALLER ? NAME_NONE : function_part(parts, tree, payers[i]));
    }
    free(payers);
}

void parts_add(struct parts *parts, const struct tree *tree)
{
    if (!parts->first_files.size)
        parts->first_files = RECORD_SET(struct first_file);
    parts->threads.by = VIEW_THREAD;
    parts->processes.by = VIEW_PROCESS;

    struct placed_tree placed = {tree, view_add_indexed(&parts->threads, tree),
                                 view_add_indexed(&parts->processes, tree)};

    parts->has_categories |= tree_has_categories(tree);
    add_by_category(parts, &placed);
    if (parts_kind(parts) == VIEW_FUNCTION)
        add_by_function(parts, &placed);
    for (size_t i = 0; i < tree->profile->process_count; i++) {
        profile_string name = tree->profile->processes[i].name;

        if (name)
            key_set_add(&parts->programs, &(struct key){{tree_name(tree, name)}, 0});
    }
    free(placed.threads);
    free(placed.processes);
}

enum view_by parts_kind(const struct parts *parts)
{
    return view_default(parts->has_categories);
}

const struct slices *parts_slices(const struct parts *parts, enum slicing slicing)
{
    return parts_kind(parts) == VIEW_CATEGORY ? &parts->of_categories[slicing]
                                              : &parts->of_functions[slicing];
}

static void free_slices(struct slices *slices)
{
    free(slices->slices);
    key_set_free(&slices->keys);
}

void parts_free(struct parts *parts)
{
    for (size_t i = 0; i < SLICINGS; i++) {
        free_slices(&parts->of_categories[i]);
        free_slices(&parts->of_functions[i]);
    }
    view_free(&parts->threads);
    view_free(&parts->processes);
    key_set_free(&parts->programs);
    record_set_free(&parts->first_files);
}
