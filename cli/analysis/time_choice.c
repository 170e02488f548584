#include "cli/analysis/time_choice.h"

#include "cli/base/message.h"
#include "cli/base/names.h"
#include "cli/base/options.h"

static const char *const names[TIME_KINDS] = {"wall", "cpu", "wait"};

void time_choice_set(void *field, const char *value)
{
    *(struct time_choice *)field =
        (struct time_choice){true, option_choose("--time", value, names, TIME_KINDS)};
}

const char *time_name(enum time_kind time)
{
    return names[time];
}

const char *time_phrase(enum time_kind time)
{
    static const char *const phrases[TIME_KINDS] = {"time", "CPU time", "waiting"};

    return phrases[time];
}

struct time_choice time_choice_for_view(struct time_choice choice, enum view_by by)
{
    if (by != VIEW_WAIT)
        return choice;
    if (choice.time == TIME_CPU)
        message_exit("--by wait divides the waiting, and so does not go with --time cpu");
    return (struct time_choice){true, TIME_WAIT};
}

bool waits_much(const struct figures *figures)
{
    return figures->cpu_ns != PROFILE_UNKNOWN &&
           figures_time(figures, TIME_WAIT) > figures->self_ns / 4;
}

enum time_kind time_to_show(struct time_choice choice, const struct summary *summary,
                            bool for_people)
{
    if (choice.is_set)
        return choice.time;
    return summary_is_from_perf(summary) || (for_people && waits_much(&summary->traced))
               ? TIME_CPU
               : TIME_WALL;
}

const char *time_fault(enum time_kind time, const struct summary *summary)
{
    const char *advice = "run the program again with TTRACE_SAMPLER=on";

    if (time == TIME_WALL || !summary->without_cpu)
        return NULL;
    if (summary->without_cpu_is_foreign)
        advice = "another tool's trace has wall time alone; build the program with ttrace's plugin "
                 "and run it with TTRACE_SAMPLER=on, or use 'ttrace run --perf'";
    else if (summary->blind_spots & PROFILE_BLIND_NO_SAMPLER)
        advice =
            "its sampler could not start; allow it one more thread, or use 'ttrace run --perf'";
    return name_printf("the trace of %s does not tell CPU time from waiting: %s",
                       summary->without_cpu, advice);
}

void time_require(enum time_kind time, const struct summary *summary)
{
    const char *fault = time_fault(time, summary);

    if (fault)
        message_exit("%s", fault);
}
