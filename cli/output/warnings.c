#include "cli/output/warnings.h"

#include "cli/analysis/time_choice.h"
#include "cli/base/allocate.h"
#include "cli/base/message.h"
#include "cli/base/names.h"
#include "cli/output/human.h"
#include "common/base/array.h"

#include <stdlib.h>

enum { TOLERATED_UNSAMPLED_PERMILLE = 50 };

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
    [PROFILE_LOST_LATENCIES] = {"latencies", "latencies of calls",
                                "the recording had no room, or too many fibers were suspended. "
                                "Only 'ttrace latency' lacks those calls"},
};

const char *warnings_loss_name(enum profile_loss loss)
{
    return losses[loss].name;
}

static const char *incomplete_sentence(const struct summary *summary)
{
    uint64_t others = summary->running_count + summary->died_count - 1;
    const char *who =
        others ? name_printf("%s and %s more", summary->incomplete, human_count(others).text)
               : summary->incomplete;

    if (!summary->died_count)
        return name_printf(
            "The trace is incomplete: %s %s still running. These are the figures so far.", who,
            others ? "are" : "is");
    if (summary->foreign_count == summary->process_count)
        return name_printf("The trace is incomplete: slices of %s never end. They count up to the "
                           "last event.",
                           who);
    return name_printf(
        "The trace is incomplete: %s %sended with no chance to finish (a crash, a signal, "
        "an exec, or an _exit that it did not see). The figures go up to the last event.",
        who, summary->running_count ? "still run, or " : "");
}

/* The first that applies is the one to mend. */
static const char *unsampled_cause(const struct summary *summary)
{
    static const struct {
        enum profile_blind_spot spot;
        const char *cause;
    } causes[] = {
        {PROFILE_BLIND_NO_SAMPLER, "the sampler's thread could not start, or not start again after "
                                   "unshare. 'ttrace run --perf' needs no such thread"},
        {PROFILE_BLIND_SIGNAL_NEVER, "the sampler had no processor while the program ran, and "
                                     "TTRACE_SIGNAL=never forbids the signal that would see it. "
                                     "Unset that, or leave a core free"},
        {PROFILE_BLIND_SIGNAL_TAKEN, "the sampler had no processor while the program ran, and the "
                                     "program handles or blocks SIGURG, the signal that would see "
                                     "it. Leave a core free, or use 'ttrace run --perf'"},
        {PROFILE_BLIND_NO_TICK, "the sampler had no processor while the program ran, and this "
                                "kernel has no timer that could see it harmlessly. Leave a core "
                                "free, or use 'ttrace run --perf'"},
        {PROFILE_BLIND_STARVED, "the sampler had no processor while the program ran. Leave a core "
                                "free, or set TTRACE_SIGNAL=always"},
    };

    if (summary_is_from_perf(summary))
        return summary->lost[PROFILE_LOST_SAMPLES] || summary->incomplete
                   ? "perf lost those samples"
                   : "threads or processes ended before perf sampled them. Try a higher rate, such "
                     "as --perf=4999";
    for (size_t i = 0; i < ARRAY_COUNT(causes); i++) {
        if (summary->blind_spots & causes[i].spot)
            return causes[i].cause;
    }
    return summary->is_window
               ? "no sample fell on it in this window of time. Try a wider one"
               : "the run, or its threads, ended before a sample fell on them. Run it for longer";
}

static const char *unsampled_sentence(const struct summary *summary, enum time_kind time)
{
    uint64_t ns = summary->unsampled_ns[time], traced_ns = figures_time(&summary->traced, time);

    if (share_of(ns, traced_ns) <= TOLERATED_UNSAMPLED_PERMILLE)
        return NULL;
    return name_printf("%s of the traced %s (%s) is unsampled, and counts for %s or for the timed "
                       "scope around it: %s.",
                       human_share(share_of(ns, traced_ns)).text, time_phrase(time),
                       human_duration(ns).text, PROFILE_UNSAMPLED, unsampled_cause(summary));
}

static const char *in_step_sentence(const struct summary *summary)
{
    return summary->blind_spots & PROFILE_BLIND_IN_STEP
               ? "Estimates may be off by more than their margins: a thread that worked in bursts "
                 "on busy cores was sampled at the kernel's ticks, which also gave it its turns. "
                 "Leave a core free, and do not set TTRACE_SIGNAL=always."
               : NULL;
}

static const char *perf_sentence(const struct summary *summary, enum time_kind time)
{
    if (!summary->perf_count || time == TIME_CPU)
        return NULL;
    return name_printf("perf samples CPU time alone, so %s no waiting. To see that, build the "
                       "program with the plugin.",
                       summary_is_from_perf(summary) ? "this trace has"
                                                     : "some of these processes show");
}

static const char *blur_sentence(const char *what, const struct blur *blur)
{
    enum blur_cause cause = blur_cause(blur);
    struct human grain = human_duration(blur->coarsest_ns[cause]);
    const char *why =
        "time that no sample places. A new run with TTRACE_SAMPLER=on has such samples";

    if (cause == BLUR_NONE)
        return NULL;
    if (cause == BLUR_SAMPLES)
        why = name_printf("coarser intervals, of up to %s", grain.text);
    else if (cause == BLUR_SHORT_CALLS)
        why = name_printf("calls that are too short for the timeline, spread over up to %s. Lower "
                          "TTRACE_GRANULARITY, or set TTRACE_SAMPLER=on",
                          grain.text);
    return name_printf(
        "%s too narrow for what the trace kept: %.0f%% of the time here is an even share of %s.",
        what, 100 * blur_part(blur), why);
}

const char *warnings_estimate_note(const struct summary *summary)
{
    return summary->has_sampled_code || summary->perf_count ||
                   summary->threads.cpu_ns != PROFILE_UNKNOWN
               ? "~ estimated from samples"
               : "~ estimated, since some calls are too short for the timeline";
}

const char *warnings_blur_sentence(const struct summary *summary)
{
    const char *sentence = blur_sentence("This window is", &summary->window_blur);

    return sentence ? sentence : blur_sentence("These intervals are", &summary->interval_blur);
}

const char **warnings_unmatched_names(const struct summary *summary, size_t *count)
{
    const char **names = allocate(key_set_count(&summary->filter_names), sizeof *names);

    *count = 0;
    for (size_t i = 0; i < key_set_count(&summary->filter_names); i++) {
        const struct key *key = key_set_at(&summary->filter_names, i);

        if (key_set_find(&summary->matched_names, key) == KEY_ABSENT)
            names[(*count)++] = key->names[0];
    }
    return names;
}

static const char *unmatched_sentence(const struct summary *summary)
{
    size_t count;
    const char **names = warnings_unmatched_names(summary, &count);
    const char *list = name_list(names, count, " and ");

    free(names);
    return count ? name_printf("In the filter, %s matched nothing in the program.", list) : NULL;
}

static void add_if_any(struct warnings *warnings, const char *sentence)
{
    if (sentence)
        warnings->sentences[warnings->count++] = sentence;
}

struct warnings warnings_of(const struct summary *summary, enum time_kind time)
{
    struct warnings warnings = {0};

    if (summary->incomplete)
        warnings.sentences[warnings.count++] = incomplete_sentence(summary);
    add_if_any(&warnings, warnings_blur_sentence(summary));
    add_if_any(&warnings, unsampled_sentence(summary, time));
    add_if_any(&warnings, in_step_sentence(summary));
    add_if_any(&warnings, perf_sentence(summary, time));
    for (size_t i = 0; i < PROFILE_LOSS_KINDS; i++) {
        uint64_t count =
            summary->lost[i] - (i == PROFILE_LOST_SCOPES ? summary->unusable_events : 0);
        const char *why = summary_is_from_perf(summary)
                              ? "perf could not keep up. Try a lower rate, such as --perf=250"
                              : losses[i].why;

        if (count)
            warnings.sentences[warnings.count++] =
                name_printf("Lost %s (%s): %s.", losses[i].what, human_count(count).text, why);
    }
    if (summary->unusable_events)
        warnings.sentences[warnings.count++] =
            name_printf("Lost events of another tool's trace (%s): an end had no begin, or a slice "
                        "ended before it started. They are in no figure.",
                        human_count(summary->unusable_events).text);
    if (summary->overlaps)
        warnings.sentences[warnings.count++] =
            name_printf("Slices that overlap without nesting (%s): each moment counts once.",
                        human_count(summary->overlaps).text);
    add_if_any(&warnings, unmatched_sentence(summary));
    return warnings;
}

const char *warnings_empty_sentence(const struct summary *summary, enum time_kind time)
{
    const char *when = summary->is_window ? " in this window of time" : "";

    if (figures_time(&summary->traced, time) || summary->left_out.self_ns)
        return NULL;
    if (summary_is_from_perf(summary) && time == TIME_WAIT)
        return NULL; /* perf_sentence() says why */
    if (summary->traced.self_ns)
        return name_printf("The traced code had no %s%s.", time_phrase(time), when);
    if (summary->foreign_count == summary->process_count && !summary->is_window)
        return name_printf("This trace has no slices with any time. Of another tool's trace, only "
                           "X events and pairs of B and E events have self time; async events, "
                           "counters, instants and samples do not.%s",
                           summary->has_spans ? " 'ttrace latency' shows its async events." : "");
    if (summary->has_calls || summary->has_spans || summary->lost[PROFILE_LOST_SCOPES])
        return name_printf("Traced code ran%s, but no self time was recorded for it.%s", when,
                           summary->has_spans ? " 'ttrace latency' shows its spans." : "");
    if (summary->was_paused && summary->is_window)
        return "Nothing was recorded in this window of time. If traced code ran, either tracing "
               "was paused then, or the code was too brief for a sample or the timeline to see.";
    if (summary->was_paused)
        return "Nothing was recorded. If traced code ran, tracing was paused then: by "
               "TTRACE_MODE=paused, ttrace_pause() or 'ttrace pause'.";
    if (summary->has_sampled_code || summary->perf_count)
        return name_printf(
            "No sample fell in traced code%s: if any ran, it was too brief to be seen.", when);
    return summary->is_window ? "No traced code ran in this window of time."
                              : "No traced code ran: only functions that are annotated, or that a "
                                "filter chose, are traced.";
}

void warnings_print(const struct summary *summary, enum time_kind time)
{
    struct warnings warnings = warnings_of(summary, time);

    for (size_t i = 0; i < warnings.count; i++)
        message_warn("%s", warnings.sentences[i]);
}
