#include "cli/export/page_figures.h"

#include "cli/analysis/callers.h"
#include "cli/arithmetic/time_shares.h"
#include "cli/base/allocate.h"
#include "cli/base/names.h"

#include <stdlib.h>

/* One profile on its way into the tallies. The arrays have an item for each node. */
struct fold {
    struct page_figures *figures;
    const struct tree *tree;
    uint32_t *paths, *functions, *threads, *processes, *details;
    uint32_t *calling_scopes;
    uint32_t (*tallies)[PAGE_WAITS]; /* in each table but the last, where a node may have several */
};

struct page_figures page_figures_empty(void)
{
    return (struct page_figures){.categories.by = VIEW_CATEGORY,
                                 .functions.by = VIEW_FUNCTION,
                                 .threads.by = VIEW_THREAD,
                                 .processes.by = VIEW_PROCESS,
                                 .details.by = VIEW_DETAIL,
                                 .latencies.most_with_slowest = PAGE_ROWS_WITH_SLOWEST};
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

static bool is_shown(const struct tree *tree, uint32_t node)
{
    return tree->subtrees[node].state == TREE_KEPT && tree_node_is_used(tree, node);
}

/* A detail's calls are those of its scopes, however samples divide their time. */
static struct figures figures_for(const struct fold *fold, enum page_table table, uint32_t node,
                                  struct figures figures)
{
    if (table == PAGE_DETAILS && fold->tree->profile->nodes[node].kind == PROFILE_SAMPLED)
        figures.calls = 0;
    return figures;
}

static void add_node(const struct fold *fold, uint32_t index)
{
    const struct profile_node *node = &fold->tree->profile->nodes[index];
    const struct tally_keys keys[PAGE_WAITS] = {
        [PAGE_CATEGORIES] = {{name_key(fold, node->category), TALLY_NO_KEY}},
        [PAGE_PATHS] = path_keys(fold, index),
        [PAGE_THREADS] = thread_keys(fold, index),
        [PAGE_DETAILS] = detail_keys(fold, index),
    };

    for (enum page_table table = 0; table < PAGE_WAITS; table++) {
        struct tallies *tallies = &fold->figures->tables[table];
        struct figures figures = figures_for(fold, table, index, node->figures);

        fold->tallies[index][table] = tallies_find(tallies, keys[table]);
        tallies_add(tallies, fold->tallies[index][table], &figures);
    }
}

static uint32_t wait_tally(const struct fold *fold, uint32_t node, const char *wait)
{
    struct tally_keys keys = thread_keys(fold, node);

    keys.values[4] = page_figures_name(fold->figures, wait);
    return tallies_find(&fold->figures->tables[PAGE_WAITS], keys);
}

static void add_wait(void *context, uint32_t node, const char *wait, const struct figures *figures)
{
    const struct fold *fold = context;

    tallies_add(&fold->figures->tables[PAGE_WAITS], wait_tally(fold, node, wait), figures);
}

static void add_wait_share(const struct fold *fold, const struct time_share *share,
                           const char *wait, uint64_t ns)
{
    if (ns)
        tallies_add_in(&fold->figures->tables[PAGE_WAITS], wait_tally(fold, share->node, wait),
                       (uint32_t)share->interval,
                       &(struct figures){.self_ns = ns, .estimated = true});
}

static void add_share(void *context, const struct time_share *share)
{
    const struct fold *fold = context;
    uint64_t rest_ns = figures_time(&share->figures, TIME_WAIT);

    if (!is_shown(fold->tree, share->node))
        return;
    for (enum page_table table = 0; table < PAGE_WAITS; table++) {
        struct figures figures = figures_for(fold, table, share->node, share->figures);

        tallies_add_in(&fold->figures->tables[table], fold->tallies[share->node][table],
                       (uint32_t)share->interval, &figures);
    }
    if (!rest_ns || rest_ns == PROFILE_UNKNOWN)
        return;
    for (size_t i = 0; i < share->wait_count; i++) {
        add_wait_share(fold, share, tree_name(fold->tree, share->waits[i].name),
                       share->waits[i].ns);
        rest_ns = subtract_known(rest_ns, share->waits[i].ns);
    }
    add_wait_share(fold, share, name_intern(PROFILE_WAIT_OTHER), rest_ns);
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
        .tallies = allocate(tree->profile->node_count, sizeof *fold.tallies),
    };

    view_add(&figures->categories, tree);
    figures->functions.has_categories |= tree_has_categories(tree);
    for (uint32_t i = 0; i < tree->profile->node_count; i++) {
        if (is_shown(tree, i))
            add_node(&fold, i);
    }
    tree_visit_waits(tree, add_wait, &fold);
    figures->intervals = intervals_of(tree->shown, TALLY_INTERVALS);
    time_shares_visit(tree->time_map, &figures->intervals, add_share, &fold);
    bool *is_left_out = tree_threads_left_out(tree);
    blur_add_intervals(figures->blurs, tree->time_map, is_left_out, &figures->intervals);
    free(is_left_out);
    add_programs(figures, tree);
    figures->is_narrowed |= tree->is_cut || tree->left_out.self_ns;
    if (!figures->is_narrowed)
        latencies_add(&figures->latencies, tree, tree->time_map);

    free(fold.paths);
    free(fold.functions);
    free(fold.threads);
    free(fold.processes);
    free(fold.details);
    free(fold.calling_scopes);
    free(fold.tallies);
}

void page_figures_free(struct page_figures *figures)
{
    for (size_t i = 0; i < PAGE_TABLES; i++)
        tallies_free(&figures->tables[i]);
    key_set_free(&figures->names);
    key_set_free(&figures->programs);
    latencies_free(&figures->latencies);
    call_paths_free(&figures->paths);
    view_free(&figures->categories);
    view_free(&figures->functions);
    view_free(&figures->threads);
    view_free(&figures->processes);
    view_free(&figures->details);
}
