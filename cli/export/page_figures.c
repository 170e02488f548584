#include "cli/export/page_figures.h"

#include "cli/analysis/callers.h"
#include "cli/base/allocate.h"
#include "cli/base/names.h"

#include <stdlib.h>

/* One profile on its way into the tallies. The arrays have an item for each node. */
struct fold {
    struct page_figures *figures;
    const struct tree *tree;
    uint32_t *paths, *functions, *threads, *processes, *details;
    uint32_t *calling_scopes;
};

struct page_figures page_figures_empty(void)
{
    return (struct page_figures){.functions.by = VIEW_FUNCTION,
                                 .threads.by = VIEW_THREAD,
                                 .processes.by = VIEW_PROCESS,
                                 .details.by = VIEW_DETAIL};
}

uint32_t page_figures_name(struct page_figures *figures, const char *name)
{
    return key_set_add(&figures->names, &(struct key){.names = {name}});
}

enum view_by page_figures_parts(const struct page_figures *figures)
{
    return view_default(figures->functions.has_categories);
}

static uint32_t name_key(const struct fold *fold, profile_string name)
{
    return page_figures_name(fold->figures, tree_name(fold->tree, name));
}

/* Once there is a category, the parts will not be functions, and so fewer tallies will do. */
static struct tally_keys part_keys(const struct fold *fold, uint32_t node)
{
    bool by_function = page_figures_parts(fold->figures) == VIEW_FUNCTION;

    return (struct tally_keys){{name_key(fold, fold->tree->profile->nodes[node].category),
                                by_function ? fold->functions[node] : TALLY_NO_KEY}};
}

static struct tally_keys path_keys(const struct fold *fold, uint32_t node)
{
    uint32_t caller = fold->calling_scopes[node];

    return (struct tally_keys){{
        name_key(fold, fold->tree->profile->nodes[node].category),
        fold->functions[node],
        fold->paths[node],
        name_key(fold, caller_category(fold->tree, node, VIEW_CATEGORY)),
        name_key(fold, caller_category(fold->tree, node, VIEW_FUNCTION)),
        caller == NO_CALLER ? TALLY_NO_KEY : fold->functions[caller],
    }};
}

static struct tally_keys thread_keys(const struct fold *fold, uint32_t node)
{
    struct tally_keys keys = part_keys(fold, node);

    keys.values[2] = fold->threads[node];
    keys.values[3] = fold->processes[node];
    return keys;
}

static struct tally_keys detail_keys(const struct fold *fold, uint32_t node)
{
    if (!rows_at(&fold->figures->details.rows, fold->details[node])->detail)
        return (struct tally_keys){{TALLY_NO_KEY, TALLY_NO_KEY, fold->details[node]}};

    struct tally_keys keys = part_keys(fold, node);
    keys.values[2] = fold->details[node];
    return keys;
}

static void add_to(const struct fold *fold, enum page_table table, struct tally_keys keys,
                   const struct figures *figures)
{
    struct tallies *tallies = &fold->figures->tables[table];

    tallies_add(tallies, tallies_find(tallies, keys), figures);
}

static void add_node(const struct fold *fold, uint32_t index)
{
    const struct profile_node *node = &fold->tree->profile->nodes[index];
    struct figures figures = node->figures;

    if (!tree_node_is_used(fold->tree, index))
        return;
    figures_add(&fold->figures->whole, &figures);
    add_to(fold, PAGE_PATHS, path_keys(fold, index), &figures);
    add_to(fold, PAGE_THREADS, thread_keys(fold, index), &figures);
    /* A detail's calls are those of its scopes, however samples divide their time. */
    if (node->kind == PROFILE_SAMPLED)
        figures.calls = 0;
    add_to(fold, PAGE_DETAILS, detail_keys(fold, index), &figures);
}

static void add_wait(const struct fold *fold, uint32_t node, const char *name, uint64_t ns)
{
    struct tally_keys keys = thread_keys(fold, node);

    keys.values[4] = page_figures_name(fold->figures, name);
    if (ns && fold->tree->subtrees[node].state == TREE_KEPT)
        add_to(fold, PAGE_WAITS, keys, &(struct figures){.self_ns = ns, .estimated = true});
}

static void add_waits(const struct fold *fold)
{
    const struct profile *profile = fold->tree->profile;
    uint64_t *named_ns = allocate(profile->node_count, sizeof *named_ns);

    for (size_t i = 0; i < profile->wait_count; i++) {
        const struct profile_wait *wait = &profile->waits[i];

        named_ns[wait->node] += wait->ns;
        add_wait(fold, wait->node, tree_name(fold->tree, wait->name), wait->ns);
    }
    for (uint32_t i = 0; i < profile->node_count; i++) {
        const struct figures *figures = &profile->nodes[i].figures;

        if (figures->cpu_ns != PROFILE_UNKNOWN && figures->cpu_ns + named_ns[i] < figures->self_ns)
            add_wait(fold, i, name_intern(PROFILE_WAIT_OTHER),
                     figures->self_ns - figures->cpu_ns - named_ns[i]);
    }
    free(named_ns);
}

static void add_programs(struct page_figures *figures, const struct tree *tree)
{
    for (size_t i = 0; i < tree->profile->process_count; i++) {
        profile_string name = tree->profile->processes[i].name;

        if (name)
            key_set_add(&figures->programs, &(struct key){.names = {tree_name(tree, name)}});
    }
}

void page_figures_add(struct page_figures *figures, const struct tree *tree)
{
    struct fold fold = {
        .figures = figures,
        .tree = tree,
        .paths = call_paths_add_indexed(&figures->paths, tree),
        .functions = view_add_indexed(&figures->functions, tree),
        .threads = view_add_indexed(&figures->threads, tree),
        .processes = view_add_indexed(&figures->processes, tree),
        .details = view_add_indexed(&figures->details, tree),
        .calling_scopes = caller_scopes(tree, VIEW_FUNCTION),
    };

    figures->functions.has_categories |= tree_has_categories(tree);
    for (uint32_t i = 0; i < tree->profile->node_count; i++) {
        if (tree->subtrees[i].state == TREE_KEPT)
            add_node(&fold, i);
    }
    add_waits(&fold);
    add_programs(figures, tree);

    free(fold.paths);
    free(fold.functions);
    free(fold.threads);
    free(fold.processes);
    free(fold.details);
    free(fold.calling_scopes);
}

void page_figures_free(struct page_figures *figures)
{
    for (size_t i = 0; i < PAGE_TABLES; i++)
        tallies_free(&figures->tables[i]);
    key_set_free(&figures->names);
    key_set_free(&figures->programs);
    call_paths_free(&figures->paths);
    view_free(&figures->functions);
    view_free(&figures->threads);
    view_free(&figures->processes);
    view_free(&figures->details);
}
