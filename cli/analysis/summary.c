#include "cli/analysis/summary.h"

static void add_process(struct summary *summary, const struct tree *tree,
                        const struct profile_process *process)
{
    const char *name = tree_name_or(tree, process->name, NULL);

    summary->program = !summary->process_count++ || summary->program == name ? name : NULL;
    if (!process->complete) {
        ++*(process->running ? &summary->running_count : &summary->died_count);
        if (!summary->incomplete)
            summary->incomplete = tree_process_name(tree, process);
    }
    for (size_t i = 0; i < PROFILE_LOSS_KINDS; i++)
        summary->lost[i] = add_known(summary->lost[i], process->lost[i]);
    if (!process->id)
        summary->unusable_events += process->lost[PROFILE_LOST_SCOPES];
    summary->overlaps = add_known(summary->overlaps, process->overlaps);
}

void summary_add(struct summary *summary, const struct tree *tree)
{
    const struct profile *profile = tree->profile;

    for (size_t i = 0; i < profile->process_count; i++)
        add_process(summary, tree, &profile->processes[i]);
    for (size_t i = 0; i < profile->thread_count; i++) {
        summary->thread_count += profile->threads[i].count;
        summary->thread_ns += profile->threads[i].lifetime_ns;
    }
    for (size_t i = 0; i < profile->node_count; i++)
        summary->traced_ns += profile->nodes[i].figures.self_ns;
    summary->is_window |= tree->is_window;
    summary->left_out_ns += tree->left_out_ns;
}

bool summary_complete(const struct summary *summary)
{
    return !summary->incomplete;
}

uint64_t summary_lost_events(const struct summary *summary)
{
    uint64_t sum = 0;

    for (size_t i = 0; i < PROFILE_LOSS_KINDS; i++)
        sum = add_known(sum, summary->lost[i]);
    return sum;
}
