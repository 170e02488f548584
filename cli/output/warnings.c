#include "cli/output/warnings.h"

#include "cli/base/message.h"
#include "cli/base/names.h"
#include "cli/output/human.h"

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
    return name_printf(
        "The trace is incomplete: %s %sended with no chance to finish (a crash, a signal, _exit "
        "or exec). The figures go up to the last event.",
        who, summary->running_count ? "still run, or " : "");
}

struct warnings warnings_of(const struct summary *summary)
{
    struct warnings warnings = {0};

    if (summary->incomplete)
        warnings.sentences[warnings.count++] = incomplete_sentence(summary);
    for (size_t i = 0; i < PROFILE_LOSS_KINDS; i++) {
        uint64_t count =
            summary->lost[i] - (i == PROFILE_LOST_SCOPES ? summary->unusable_events : 0);

        if (count)
            warnings.sentences[warnings.count++] = name_printf(
                "Lost %s (%s): %s.", losses[i].what, human_count(count).text, losses[i].why);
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
    return warnings;
}

void warnings_print(const struct summary *summary)
{
    struct warnings warnings = warnings_of(summary);

    for (size_t i = 0; i < warnings.count; i++)
        message_warn("%s", warnings.sentences[i]);
}
