#include "cli/output/diff_sentences.h"

#include "cli/analysis/time_choice.h"
#include "cli/base/names.h"
#include "cli/output/human.h"
#include "cli/output/terminal.h"
#include "cli/output/warnings.h"

#include <math.h>

const char *diff_share_of_base(const struct comparison *comparison, double ns)
{
    double base = (double)comparison->whole.ns[SIDE_BASE];

    return base > 0 ? name_printf("%.1f%%", 100 * fabs(ns) / base) : "";
}

static const char *growth_phrase(const struct change *change, const struct comparison *comparison)
{
    const char *share = diff_share_of_base(comparison, change->growth_ns);
    const char *time = time_phrase(comparison->time);
    bool has_caller = change->under && change->under != NAME_NONE;
    bool names_time = change->row && comparison->time != TIME_WALL;

    return name_printf("%s %s %s%s%s%s%s%s",
                       change->row ? change->row->name : name_printf("the traced %s", time),
                       change->row && !change->ns[SIDE_BASE] ? "appeared, with" : "grew by",
                       human_duration((uint64_t)fmin(change->growth_ns, 0x1p63)).text,
                       names_time ? name_printf(" of %s", time) : "",
                       *share ? name_printf(" (%s of the base)", share) : "",
                       change->is_adjusted ? " at equal speed" : "",
                       has_caller ? ", most under " : "", has_caller ? change->under : "");
}

const char *diff_headline(const struct comparison *comparison)
{
    const struct change *culprit = comparison_culprit(comparison, 0);

    if (culprit)
        return name_printf("%s.", growth_phrase(culprit, comparison));
    return name_printf("%s grew%s.",
                       comparison->time == TIME_WALL
                           ? "Nothing"
                           : name_printf("No %s", time_phrase(comparison->time)),
                       comparison->whole.verdict != VERDICT_UNKNOWN ? " beyond noise" : "");
}

/* Without a gate, a growth of this many percent of BASE is worth a word even if it could be noise.
 */
enum { NOTABLE_PERCENT = 5 };

static const char *suspect_sentence(const struct change *suspect,
                                    const struct comparison *comparison)
{
    return name_printf(
        "%s, but the runs vary so much that this could be noise. More runs would tell.",
        growth_phrase(suspect, comparison));
}

static const char *gate_sentence(const struct comparison *comparison, double percent)
{
    const struct change *culprit = comparison_culprit(comparison, percent);
    const struct change *suspect = comparison_suspect(comparison, percent);

    if (culprit)
        return name_printf("The %g%% gate failed: %s.", percent,
                           growth_phrase(culprit, comparison));
    if (suspect)
        return name_printf("The %g%% gate passed: %s", percent,
                           suspect_sentence(suspect, comparison));
    return name_printf("The %g%% gate passed.", percent);
}

static const char *hidden_sentence(const struct diff *diff)
{
    const struct figures *base = &diff->summaries[SIDE_BASE].traced;
    const struct figures *waiter = waits_much(base) ? base : &diff->summaries[SIDE_NEW].traced;
    const struct change *culprit = comparison_culprit(&diff->hidden, diff->gate.percent);
    const char *start =
        name_printf("Waiting is %s of %s's traced time",
                    human_share(share_of(figures_time(waiter, TIME_WAIT), waiter->self_ns)).text,
                    waiter == base ? "BASE" : "NEW");

    if (!diff->gate.is_set)
        return name_printf("%s, and is left out here; --time wait compares it. %s", start,
                           diff_headline(&diff->hidden));
    return name_printf("%s, which dilutes the gate: --time cpu judges the work alone%s%s.", start,
                       culprit ? ", and would fail, since " : "",
                       culprit ? growth_phrase(culprit, &diff->hidden) : "");
}

void diff_say_notes(const struct diff *diff, enum format format)
{
    const struct comparison *comparison = &diff->comparison;
    const struct gate *gate = &diff->gate;
    const struct change *suspect = comparison_suspect(comparison, NOTABLE_PERCENT);

    for (enum side side = 0; side < SIDES; side++) {
        struct warnings warnings = warnings_of(&diff->summaries[side], comparison->time);
        const char *empty = warnings_empty_sentence(&diff->summaries[side], comparison->time);
        const char *name = side == SIDE_BASE ? "BASE" : "NEW";

        if (empty)
            format_say(format, STYLE_YELLOW, name_printf("In %s: %s", name, empty));
        for (size_t i = 0; i < warnings.count; i++)
            format_say(format, STYLE_YELLOW, name_printf("In %s: %s", name, warnings.sentences[i]));
    }
    if (diff->hidden.changes)
        format_say(format, gate->is_set ? STYLE_YELLOW : STYLE_PLAIN, hidden_sentence(diff));
    if (comparison->whole.verdict == VERDICT_UNKNOWN && (gate->is_set || format == FORMAT_TABLE))
        format_say(
            format, STYLE_PLAIN,
            name_printf("With a single run on a side the noise is unknown%s. Make several with "
                        "'ttrace run --repeat 5'.",
                        gate->is_set ? ", so the gate goes by size alone" : ""));
    if (gate->is_set)
        format_say(format, comparison_culprit(comparison, gate->percent) ? STYLE_RED : STYLE_GREEN,
                   gate_sentence(comparison, gate->percent));
    else if (suspect && format == FORMAT_TABLE && !comparison_culprit(comparison, 0))
        format_say(format, STYLE_YELLOW, suspect_sentence(suspect, comparison));
}
