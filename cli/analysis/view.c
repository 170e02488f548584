#include "cli/analysis/view.h"

#include "cli/analysis/interval_rows.h"
#include "cli/arithmetic/time_shares.h"
#include "cli/base/allocate.h"
#include "cli/base/names.h"
#include "cli/base/options.h"

#include <stdlib.h>
#include <string.h>

static const char *const by_names[VIEW_KINDS] = {
    [VIEW_CATEGORY] = "category", [VIEW_FUNCTION] = "function", [VIEW_FILE] = "file",
    [VIEW_THREAD] = "thread",     [VIEW_PROCESS] = "process",   [VIEW_DETAIL] = "detail",
    [VIEW_WAIT] = "wait",         [VIEW_INTERVAL] = "interval",
};

const char *view_by_name(enum view_by by)
{
    return by_names[by];
}

enum view_by view_choose(const char *value, unsigned views)
{
    const char *names[VIEW_KINDS];
    enum view_by choices[VIEW_KINDS];
    size_t count = 0;

    for (enum view_by by = VIEW_CATEGORY; by < VIEW_KINDS; by++) {
        if (views & VIEW_BIT(by)) {
            names[count] = by_names[by];
            choices[count++] = by;
        }
    }
    return choices[option_choose("--by", value, names, count)];
}

void view_set_by(void *field, const char *value)
{
    *(enum view_by *)field = view_choose(value, ~0U);
}

/* One profile on its way into one set of rows. */
struct placing {
    const struct view *view;
    const struct tree *tree;
    struct rows *rows;
    enum view_by by;
};

/* A row of a thread or a process. An id alone is no key: hosts, containers and runs all repeat
 * them. */
static uint32_t task_row(const struct placing *placing, uint32_t process_index, uint32_t id,
                         const char *name, struct row label)
{
    const struct profile_process *process = &placing->tree->profile->processes[process_index];
    struct key key = {{label.name}, (placing->view->processes_seen + process_index) << 32 | id};

    label.rank = process->rank;
    if (placing->view->across_runs) {
        label.name = process->rank < 0 ? name : name_printf("%s (rank %d)", name, process->rank);
        key = (struct key){.names = {label.name}};
    } else {
        label.host = tree_name_or(placing->tree, process->host, NULL);
    }
    return rows_find(placing->rows, &key, &label);
}

static uint32_t thread_row(const struct placing *placing, const struct profile_thread *thread)
{
    const char *name = tree_name_or(placing->tree, thread->name, name_intern("thread"));

    return task_row(placing, thread->process, thread->tid, name,
                    (struct row){.name = tree_thread_name(placing->tree, thread),
                                 .thread_count = thread->count});
}

static uint32_t process_row(const struct placing *placing, uint32_t index)
{
    const struct profile_process *process = &placing->tree->profile->processes[index];

    return task_row(placing, index, process->pid,
                    tree_name_or(placing->tree, process->name, name_intern("process")),
                    (struct row){.name = tree_process_name(placing->tree, process)});
}

static uint32_t detail_row(const struct placing *placing, uint32_t index)
{
    const struct profile_node *nodes = placing->tree->profile->nodes;
    struct row label = {.name = NAME_NONE,
                        .rank = -1,
                        .figures.calls = PROFILE_UNKNOWN,
                        .total_ns = {PROFILE_UNKNOWN, PROFILE_UNKNOWN, PROFILE_UNKNOWN}};

    if (nodes[index].kind == PROFILE_SAMPLED && nodes[index].parent != PROFILE_NO_PARENT)
        index = nodes[index].parent;
    if (nodes[index].detail) {
        label =
            (struct row){.scope = tree_name(placing->tree, tree_site(placing->tree, index)->name),
                         .detail = tree_name(placing->tree, nodes[index].detail),
                         .rank = -1};
        label.name = name_printf("%s: %s", label.scope, label.detail);
    }
    return rows_find(placing->rows, &(struct key){.names = {label.scope, label.detail}}, &label);
}

/* Time that got no samples may be that of any file. */
static const char *file_name(const struct tree *tree, const struct profile_site *site)
{
    bool is_unsampled = !site->file && strcmp(tree_name(tree, site->name), PROFILE_UNSAMPLED) == 0;

    return tree_name(tree, is_unsampled ? site->name : site->file);
}

static uint32_t find_row(const struct placing *placing, uint32_t index)
{
    const struct profile *profile = placing->tree->profile;
    const struct profile_node *node = &profile->nodes[index];
    const struct profile_site *site = &profile->sites[node->site];

    switch (placing->by) {
    case VIEW_FUNCTION:
        return rows_find_function(placing->rows, placing->tree, site);
    case VIEW_FILE:
        return rows_find_name(placing->rows, file_name(placing->tree, site));
    case VIEW_THREAD:
        return thread_row(placing, &profile->threads[node->thread]);
    case VIEW_PROCESS:
        return process_row(placing, profile->threads[node->thread].process);
    case VIEW_DETAIL:
        return detail_row(placing, index);
    default:
        return rows_find_name(placing->rows, tree_name(placing->tree, node->category));
    }
}

/* A thread or a process that narrowing left with no time, or a rank that had none, is what makes an
 * imbalance. But a thread that was never in the scope of --under has no part in its work. */
static void keep_idle_rows(const struct placing *placing, const uint32_t *row_of)
{
    const struct profile *profile = placing->tree->profile;

    for (size_t i = 0; i < profile->node_count; i++) {
        if (placing->by == VIEW_PROCESS
                ? !placing->tree->threads[profile->nodes[i].thread].is_left_out
                : placing->tree->subtrees[i].state == TREE_IGNORED)
            rows_keep(placing->rows, row_of[i]);
    }
    for (uint32_t i = 0; placing->by == VIEW_PROCESS && i < profile->process_count; i++) {
        if (profile->processes[i].rank >= 0)
            rows_keep(placing->rows, process_row(placing, i));
    }
}

static uint32_t *place_nodes(const struct placing *placing)
{
    const struct profile *profile = placing->tree->profile;
    uint32_t *row_of = allocate(profile->node_count, sizeof *row_of);
    bool by_task = placing->by == VIEW_THREAD || placing->by == VIEW_PROCESS;

    for (uint32_t i = 0; i < profile->node_count; i++) {
        /* A thread's nodes tend to follow each other, and its row's name is dear to make. */
        bool same = by_task && i && profile->nodes[i].thread == profile->nodes[i - 1].thread;

        row_of[i] = same ? row_of[i - 1] : find_row(placing, i);
    }
    if (by_task)
        keep_idle_rows(placing, row_of);
    rows_add(placing->rows, placing->tree, row_of, NULL);
    return row_of;
}

uint32_t *view_add_indexed(struct view *view, const struct tree *tree)
{
    uint32_t *row_of = place_nodes(&(struct placing){view, tree, &view->rows, view->by});

    view->processes_seen += tree->profile->process_count;
    return row_of;
}

/* One profile on its way into a view that splits nodes. Any but the first two may be NULL. */
struct split {
    struct view *view;
    const struct tree *tree;
    const bool *chosen;
    row_visitor *visitor;
    void *context;
};

static void add_part(const struct split *split, uint32_t node, uint32_t row,
                     const struct figures *figures)
{
    if (split->chosen && !split->chosen[node])
        return;
    rows_add_part(&split->view->rows, row,
                  tree_name(split->tree, split->tree->profile->nodes[node].category), figures);
    if (split->visitor)
        split->visitor(split->context, node, row, figures);
}

static void add_wait(void *context, uint32_t node, const char *wait, const struct figures *figures)
{
    const struct split *split = context;

    add_part(split, node, rows_find_name(&split->view->rows, wait), figures);
}

static void add_share(void *context, const struct time_share *share)
{
    const struct split *split = context;

    if (split->tree->subtrees[share->node].state == TREE_KEPT)
        add_part(split, share->node, (uint32_t)share->interval, &share->figures);
}

static void split_nodes(struct split *split)
{
    struct view *view = split->view;

    if (view->by == VIEW_WAIT) {
        tree_visit_waits(split->tree, add_wait, split);
        return;
    }

    struct intervals intervals = interval_rows_divide(split->tree, view->step_ns);
    view->step_ns = intervals.step_ns;
    interval_rows_find(&view->rows, &intervals);
    time_shares_visit(split->tree->time_map, &intervals, add_share, split);
}

void view_add_chosen(struct view *view, const struct tree *tree, const bool *chosen)
{
    split_nodes(&(struct split){.view = view, .tree = tree, .chosen = chosen});
}

void view_add_visiting(struct view *view, const struct tree *tree, row_visitor *visitor,
                       void *context)
{
    if (view_splits_nodes(view->by)) {
        split_nodes(&(struct split){view, tree, NULL, visitor, context});
        return;
    }

    uint32_t *row_of = view_add_indexed(view, tree);
    for (uint32_t i = 0; visitor && i < tree->profile->node_count; i++)
        visitor(context, i, row_of[i], &tree->profile->nodes[i].figures);
    free(row_of);
}

void view_add(struct view *view, const struct tree *tree)
{
    view->has_categories |= tree_has_categories(tree);
    if (view->by == VIEW_DEFAULT && !view->has_categories)
        free(place_nodes(&(struct placing){view, tree, &view->function_rows, VIEW_FUNCTION}));
    view_add_visiting(view, tree, NULL, NULL);
}

enum view_by view_resolved(const struct view *view)
{
    return view->by ? view->by : view_default(view->has_categories);
}

const struct rows *view_rows(const struct view *view)
{
    return !view->by && !view->has_categories ? &view->function_rows : &view->rows;
}

void view_free(struct view *view)
{
    rows_free(&view->rows);
    rows_free(&view->function_rows);
    *view = (struct view){.by = view->by, .across_runs = view->across_runs};
}
