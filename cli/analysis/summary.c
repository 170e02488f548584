#include "cli/analysis/summary.h"

#include "cli/base/names.h"
#include "cli/output/figure.h"

static const struct {
    const char *name;
    const char *what, *why; /* "Lost WHAT (5): WHY." */
} losses[PROFILE_LOSS_KINDS] = {
    [PROFILE_LOST_SCOPES] = {"scopes", "calls",
                             "they were nested too deep, or the recording had no room. Their time "
                             "counts for their callers"},
    [PROFILE_LOST_PATHS] = {"paths", "call paths",
                            "the call tree was full. Self times are whole, but totals and callers "
                            "are not"},
    [PROFILE_LOST_TIMELINE] = {"timeline", "timeline events",
                               "the timeline was at its cap, TTRACE_BUFFER, or had no room. The "
                               "figures here are whole"},
    [PROFILE_LOST_NAMES] = {"names", "names",
                            "there were too many different ones, or the recording had no room"},
    [PROFILE_LOST_DETAILS] = {"details", "details",
                              "there were too many different ones, or the recording had no room. "
                              "Their time still counts for their scopes"},
    [PROFILE_LOST_SAMPLES] = {"samples", "samples",
                              "the sampler could not run, or the recording had no room. Sampled "
                              "functions may be missing"},
};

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
        summary->traced_ns += profile->nodes[i].self_ns;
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

const char *summary_loss_name(enum profile_loss loss)
{
    return losses[loss].name;
}

static const char *incomplete_sentence(const struct summary *summary)
{
    uint64_t others = summary->running_count + summary->died_count - 1;
    const char *who =
        others ? name_printf("%s and %s more", summary->incomplete, figure_count(others).text)
               : summary->incomplete;

    if (!summary->died_count)
        return name_printf(
            "The trace is incomplete: %s %s still running. These are the figures so far.", who,
            others ? "are" : "is");
    return name_printf(
        "The trace is incomplete: %s %sended with no chance to finish (a crash, a signal, _exit "
        "or exec). The figures go up to the last event.",
        who, summary->running_count ? "still run, or " : "");
}

struct warnings summary_warnings(const struct summary *summary)
{
    struct warnings warnings = {0};

    if (summary->incomplete)
        warnings.sentences[warnings.count++] = incomplete_sentence(summary);
    for (size_t i = 0; i < PROFILE_LOSS_KINDS; i++) {
        if (summary->lost[i])
            warnings.sentences[warnings.count++] =
                name_printf("Lost %s (%s): %s.", losses[i].what,
                            figure_count(summary->lost[i]).text, losses[i].why);
    }
    if (summary->overlaps)
        warnings.sentences[warnings.count++] =
            name_printf("Slices that overlap without nesting (%s): each moment counts once.",
                        figure_count(summary->overlaps).text);
    return warnings;
}
