#include "cli/arithmetic/trim.h"

#include "cli/arithmetic/portions.h"
#include "cli/arithmetic/profile_copy.h"
#include "cli/base/allocate.h"

#include <stdlib.h>

/* Whether anything of it is kept. An instant is, if it lies within. */
static bool is_kept(struct period period, struct period kept)
{
    return period.start_ns < kept.end_ns &&
           (period.end_ns > kept.start_ns || period.start_ns >= kept.start_ns);
}

static uint64_t trimmed_time(uint64_t ns, struct period kept)
{
    return ns > kept.start_ns ? smaller_of(ns, kept.end_ns) - kept.start_ns : 0;
}

/* What is kept of an amount that was spread over the period. */
static uint64_t trimmed_amount(uint64_t amount, struct period period, struct period kept)
{
    if (amount == PROFILE_UNKNOWN || !period_length(period))
        return amount;
    return scaled(amount, period_length(period_overlap(period, kept)), period_length(period));
}

static void trim_stretches(struct profile *profile, const struct period *periods)
{
    size_t count = 0;

    for (size_t index = 0; index < profile->stretch_count; index++) {
        struct profile_stretch stretch = profile->stretches[index];
        struct period period = {stretch.start_ns, stretch.end_ns};
        struct period kept = periods[profile->threads[profile->nodes[stretch.node].thread].process];
        if (!is_kept(period, kept))
            continue;

        stretch.start_ns = trimmed_time(period.start_ns, kept);
        stretch.end_ns = trimmed_time(period.end_ns, kept);
        stretch.self_ns = trimmed_amount(stretch.self_ns, period, kept);
        stretch.cpu_ns = trimmed_amount(stretch.cpu_ns, period, kept);
        stretch.samples = (uint32_t)trimmed_amount(stretch.samples, period, kept);
        profile->stretches[count++] = stretch;
    }
    profile->stretch_count = count;
}

static void trim_events(struct profile *profile, const struct period *periods)
{
    size_t count = 0;

    for (size_t index = 0; index < profile->event_count; index++) {
        struct profile_event event = profile->events[index];
        struct period period = {event.start_ns, event.end_ns}, kept = periods[event.process];
        if (!is_kept(period, kept))
            continue;

        event.is_part |= period.start_ns < kept.start_ns || period.end_ns > kept.end_ns;
        event.start_ns = trimmed_time(period.start_ns, kept);
        event.end_ns = trimmed_time(period.end_ns, kept);
        if (profile->sites[event.site].kind != PROFILE_SITE_COUNTER)
            event.self_ns = trimmed_amount(event.self_ns, period, kept);
        if (event.given_ns < kept.start_ns)
            event.giver = 0;
        event.given_ns = trimmed_time(event.given_ns, kept);
        profile->events[count++] = event;
    }
    profile->event_count = count;
}

/* A call keeps its whole duration. */
static void trim_slow_calls(struct profile *profile, const struct period *periods)
{
    bool *dropped = allocate(profile->slow_call_count, sizeof *dropped);

    for (size_t index = 0; index < profile->slow_call_count; index++) {
        struct profile_slow_call *call = &profile->slow_calls[index];
        struct period kept = periods[profile->latencies[call->latency].process];

        dropped[index] = !is_kept(
            (struct period){call->start_ns, add_known(call->start_ns, call->duration_ns)}, kept);
        call->start_ns = trimmed_time(call->start_ns, kept);
    }
    profile_drop_rows(profile, PROFILE_TABLE(slow_calls), dropped);
    free(dropped);
}

void trim_timelines(struct profile *profile, const struct period *kept)
{
    trim_stretches(profile, kept);
    trim_events(profile, kept);
    trim_slow_calls(profile, kept);
    for (size_t index = 0; index < profile->thread_count; index++) {
        struct profile_thread *thread = &profile->threads[index];
        thread->start_ns = trimmed_time(thread->start_ns, kept[thread->process]);
        thread->end_ns = trimmed_time(thread->end_ns, kept[thread->process]);
    }
    for (size_t index = 0; index < profile->process_count; index++) {
        struct profile_process *process = &profile->processes[index];
        if (process->start_unix_ns)
            process->start_unix_ns += smaller_of(kept[index].start_ns, process->duration_ns);
        process->duration_ns = trimmed_time(process->duration_ns, kept[index]);
    }
}
