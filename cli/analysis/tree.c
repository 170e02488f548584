/* A parent comes before its children, so one pass in either direction takes the place of recursion.
 */
#include "cli/analysis/tree.h"

#include "cli/base/allocate.h"
#include "cli/base/names.h"
#include "common/profile/call_order.h"
#include "common/trace/trace_format.h"

#include <inttypes.h>
#include <stdlib.h>

static void order_nodes(struct tree *tree)
{
    uint32_t *sizes = allocate(tree->profile->node_count, sizeof *sizes);

    if (!call_order(tree->profile, tree->order, sizes))
        out_of_memory();
    for (size_t i = 0; i < tree->profile->node_count; i++)
        tree->subtrees[i].size = sizes[i];
    free(sizes);
}

static void measure_untraced(struct tree *tree)
{
    const struct profile *profile = tree->profile;
    struct figures *traced = allocate(profile->thread_count, sizeof *traced);

    for (size_t i = 0; i < profile->node_count; i++)
        figures_add(&traced[profile->nodes[i].thread], &profile->nodes[i].figures);
    for (size_t i = 0; i < profile->thread_count; i++) {
        struct figures *untraced = &tree->threads[i].untraced;

        untraced->self_ns = subtract_known(profile->threads[i].lifetime_ns, traced[i].self_ns);
        untraced->cpu_ns = subtract_known(profile->threads[i].cpu_ns, traced[i].cpu_ns);
        figures_limit(untraced);
    }
    free(traced);
}

struct tree tree_of(struct profile *profile)
{
    struct tree tree = {
        .profile = profile,
        .subtrees = allocate(profile->node_count, sizeof *tree.subtrees),
        .order = allocate(profile->node_count, sizeof *tree.order),
        .threads = allocate(profile->thread_count, sizeof *tree.threads),
        .names = allocate(profile_string_count(profile), sizeof *tree.names),
    };

    order_nodes(&tree);
    measure_untraced(&tree);
    tree_sum(&tree);
    return tree;
}

void tree_free(struct tree *tree)
{
    free(tree->subtrees);
    free(tree->order);
    free(tree->threads);
    free(tree->names);
}

void tree_leave_out(struct tree *tree, uint32_t node, enum tree_state state)
{
    struct figures *figures = &tree->profile->nodes[node].figures;

    figures_add(&tree->left_out, figures);
    *figures = (struct figures){.calls = figures->calls == PROFILE_UNKNOWN ? PROFILE_UNKNOWN : 0};
    tree->subtrees[node].state = state;
}

void tree_sum(struct tree *tree)
{
    const struct profile_node *nodes = tree->profile->nodes;

    for (size_t i = 0; i < tree->profile->node_count; i++) {
        for (enum time_kind time = 0; time < TIME_KINDS; time++)
            tree->subtrees[i].total_ns[time] = figures_time(&nodes[i].figures, time);
    }
    for (size_t i = tree->profile->node_count; i-- > 0;) {
        if (nodes[i].parent != PROFILE_NO_PARENT)
            totals_add(tree->subtrees[nodes[i].parent].total_ns, tree->subtrees[i].total_ns);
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

const char *tree_thread_name(const struct tree *tree, const struct profile_thread *thread)
{
    const char *name = tree_name_or(tree, thread->name, "thread");

    if (!thread->count)
        return name;
    return thread->count > 1 ? name_printf("%s (%" PRIu64 " threads)", name, thread->count)
                             : name_with_id(name, thread->tid);
}

const char *tree_process_name(const struct tree *tree, const struct profile_process *process)
{
    return name_with_id(tree_name_or(tree, process->name, "process"), process->pid);
}

bool tree_node_is_used(const struct tree *tree, uint32_t node)
{
    uint64_t calls = tree->profile->nodes[node].figures.calls;

    return tree->subtrees[node].total_ns[TIME_WALL] || (calls && calls != PROFILE_UNKNOWN);
}

/* Each part of a node's waiting has its share of the node's uncertainty. */
static struct figures part_of_waiting(const struct figures *whole, uint64_t ns)
{
    double share = (double)ns / (double)figures_time(whole, TIME_WAIT);
    uint64_t variance = whole->variance[TIME_WAIT];

    if (variance != PROFILE_UNKNOWN && share < 1)
        variance = (uint64_t)((double)variance * share);
    return (struct figures){.self_ns = ns,
                            .calls = PROFILE_UNKNOWN,
                            .variance = {[TIME_WALL] = variance, [TIME_WAIT] = variance},
                            .estimated = true};
}

void tree_visit_waits(const struct tree *tree, wait_visitor *visitor, void *context)
{
    const struct profile *profile = tree->profile;
    uint64_t *rest_ns = allocate(profile->node_count, sizeof *rest_ns);

    for (size_t i = 0; i < profile->node_count; i++) {
        if (profile->nodes[i].figures.cpu_ns != PROFILE_UNKNOWN)
            rest_ns[i] = figures_time(&profile->nodes[i].figures, TIME_WAIT);
    }
    /* The named parts come first, and then what they leave of each node. */
    for (size_t i = 0; i < profile->wait_count + profile->node_count; i++) {
        struct profile_wait wait =
            i < profile->wait_count
                ? profile->waits[i]
                : (struct profile_wait){(uint32_t)(i - profile->wait_count), 0, UINT64_MAX};
        uint64_t ns = smaller_of(wait.ns, rest_ns[wait.node]);

        if (!ns)
            continue;
        rest_ns[wait.node] -= ns;

        struct figures part = part_of_waiting(&profile->nodes[wait.node].figures, ns);
        visitor(context, wait.node,
                wait.name ? tree_name(tree, wait.name) : name_intern(PROFILE_WAIT_OTHER), &part);
    }
    free(rest_ns);
}

bool *tree_threads_left_out(const struct tree *tree)
{
    bool *is_left_out = allocate(tree->profile->thread_count, sizeof *is_left_out);

    for (size_t thread = 0; thread < tree->profile->thread_count; thread++)
        is_left_out[thread] = tree->threads[thread].is_left_out;
    return is_left_out;
}

bool tree_has_categories(const struct tree *tree)
{
    for (size_t i = 0; i < tree->profile->node_count; i++) {
        if (tree->profile->nodes[i].category)
            return true;
    }
    return false;
}
