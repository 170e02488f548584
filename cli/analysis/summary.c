#include "cli/analysis/summary.h"

#include "cli/analysis/interval_rows.h"
#include "cli/analysis/known_names.h"
#include "cli/base/allocate.h"
#include "common/base/proportion.h"

#include <stdlib.h>

uint64_t unsampled_part_ns(const struct figures *figures, enum time_kind time)
{
    if (time == TIME_WALL || !figures->unsampled_ns || figures->cpu_ns == PROFILE_UNKNOWN)
        return figures->unsampled_ns;

    uint64_t cpu_ns = proportion_of(figures->unsampled_ns, figures->cpu_ns, figures->self_ns);
    return time == TIME_CPU ? cpu_ns : figures->unsampled_ns - cpu_ns;
}

static void add_process(struct summary *summary, const struct tree *tree,
                        const struct profile_process *process)
{
    const char *name = tree_name_or(tree, process->name, NULL);

    summary->program = !summary->process_count++ || summary->program == name ? name : NULL;
    if (!process->complete) {
        ++*(process->running ? &summary->running_count : &summary->died_count);
        if (!summary->incomplete)
            summary->incomplete = tree_process_name(tree, process);
        if (!summary->died && !process->running)
            summary->died = tree_process_name(tree, process);
    }
    for (size_t i = 0; i < PROFILE_LOSS_KINDS; i++)
        summary->lost[i] = add_known(summary->lost[i], process->lost[i]);
    if (!process->id)
        summary->unusable_events += process->lost[PROFILE_LOST_SCOPES];
    summary->overlaps = add_known(summary->overlaps, process->overlaps);
    summary->blind_spots |= process->blind_spots;
    summary->has_sampled_code |= process->ran_sampled_code;
    summary->was_paused |= process->was_paused;
    summary->foreign_count += !process->id && process->source != PROFILE_FROM_PERF;
    summary->perf_count += process->source == PROFILE_FROM_PERF;
}

static void add_thread(struct summary *summary, const struct profile_thread *thread,
                       const struct tree_thread *narrowed)
{
    struct figures lifetime = {.self_ns = thread->lifetime_ns, .cpu_ns = thread->cpu_ns};

    figures_limit(&lifetime);
    figures_add(&summary->threads, &lifetime);
    if (!narrowed->is_left_out) {
        summary->thread_count += thread->count;
        figures_add(&summary->untraced, &narrowed->untraced);
    }
}

static void add_node(struct summary *summary, const struct tree *tree,
                     const struct profile_node *node)
{
    const struct figures *figures = &node->figures;

    if (figures->cpu_ns == PROFILE_UNKNOWN && !summary->without_cpu) {
        const struct profile_process *process =
            &tree->profile->processes[tree->profile->threads[node->thread].process];

        summary->without_cpu = tree_process_name(tree, process);
        summary->without_cpu_is_foreign = !process->id;
    }
    figures_add(&summary->traced, figures);
    for (enum time_kind time = 0; time < TIME_KINDS; time++)
        summary->unsampled_ns[time] += unsampled_part_ns(figures, time);
    summary->has_calls |= figures->calls && figures->calls != PROFILE_UNKNOWN;
}

static void add_rule(struct summary *summary, const struct tree *tree,
                     const struct profile_rule *rule)
{
    struct key key = {.names = {tree_name(tree, rule->name)}};

    key_set_add(&summary->filter_names, &key);
    if (rule->matched || name_is_optional(key.names[0]))
        key_set_add(&summary->matched_names, &key);
}

static void add_blur(struct summary *summary, const struct tree *tree)
{
    bool *is_left_out = tree_threads_left_out(tree);

    if (tree->is_cut) {
        summary->cut = tree->shown;
        blur_add_window(&summary->window_blur, tree->time_map, is_left_out);
    }
    if (tree->is_by_interval) {
        struct intervals intervals = interval_rows_divide(tree, 0);
        struct blur *blurs = allocate(intervals.count, sizeof *blurs);

        blur_add_intervals(blurs, tree->time_map, is_left_out, &intervals);
        for (size_t i = 0; i < intervals.count; i++)
            blur_add(&summary->interval_blur, &blurs[i]);
        free(blurs);
    }
    free(is_left_out);
}

void summary_add(struct summary *summary, const struct tree *tree)
{
    const struct profile *profile = tree->profile;

    for (size_t i = 0; i < profile->process_count; i++)
        add_process(summary, tree, &profile->processes[i]);
    for (size_t i = 0; i < profile->thread_count; i++)
        add_thread(summary, &profile->threads[i], &tree->threads[i]);
    for (size_t i = 0; i < profile->node_count; i++)
        add_node(summary, tree, &profile->nodes[i]);
    for (size_t i = 0; i < profile->rule_count; i++)
        add_rule(summary, tree, &profile->rules[i]);
    for (size_t i = 0; i < profile->site_count; i++)
        summary->has_sampled_code |= profile->sites[i].kind == PROFILE_SITE_SAMPLED;
    for (size_t i = 0; i < profile->span_count; i++)
        summary->has_spans |= profile->spans[i].calls > 0;
    add_blur(summary, tree);
    summary->is_window |= tree->is_window;
    figures_add(&summary->left_out, &tree->left_out);
}

void summary_free(struct summary *summary)
{
    key_set_free(&summary->filter_names);
    key_set_free(&summary->matched_names);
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
