#include "cli/arithmetic/axis.h"

#include "cli/base/allocate.h"
#include "cli/base/message.h"
#include "common/base/array.h"

#include <stdlib.h>

#define NS_PER_S 1e9

static uint64_t offset_of(const struct axis *axis, uint64_t start_unix_ns)
{
    return subtract_known(start_unix_ns, axis->origin_unix_ns);
}

uint64_t axis_offset(const struct axis *axis, const struct profile_process *process)
{
    return offset_of(axis, process->start_unix_ns);
}

static uint64_t resolve(const struct axis *axis, int64_t ns)
{
    return ns < 0 ? subtract_known(axis->run.end_ns, -(uint64_t)ns) : (uint64_t)ns;
}

struct axis axis_of(const struct process_extent *processes, size_t count,
                    const struct window *window)
{
    const struct process_extent *end = processes + count;
    struct axis axis = {0};

    for (const struct process_extent *process = processes; process < end; process++)
        if (process->start_unix_ns - 1 < axis.origin_unix_ns - 1) /* 0 is unknown */
            axis.origin_unix_ns = process->start_unix_ns;
    for (const struct process_extent *process = processes; process < end; process++) {
        uint64_t offset = offset_of(&axis, process->start_unix_ns);
        uint64_t duration = larger_of(process->duration_ns, process->skipped_ns + 1);
        axis.run = period_union(axis.run,
                                (struct period){offset + process->skipped_ns, offset + duration});
    }
    axis.window.start_ns = window->has_from ? resolve(&axis, window->from_ns) : 0;
    axis.window.end_ns = window->has_until ? resolve(&axis, window->until_ns) : UINT64_MAX;
    axis.window.end_ns = larger_of(axis.window.start_ns, axis.window.end_ns);
    return axis;
}

struct axis axis_of_profile(const struct profile *profile, const struct window *window)
{
    struct process_extent *extents = allocate(profile->process_count, sizeof *extents);

    for (size_t index = 0; index < profile->process_count; index++) {
        extents[index].start_unix_ns = profile->processes[index].start_unix_ns;
        extents[index].duration_ns = profile->processes[index].duration_ns;
    }
    struct axis axis = axis_of(extents, profile->process_count, window);
    free(extents);
    return axis;
}

struct period axis_shown(const struct axis *axis)
{
    return period_overlap(axis->run, axis->window);
}

void axis_require_time(const struct axis *axis)
{
    double start = (double)axis->run.start_ns / NS_PER_S, end = (double)axis->run.end_ns / NS_PER_S;

    if (period_length(axis_shown(axis)))
        return;
    if (axis->window.start_ns >= axis->run.end_ns)
        message_exit("--from is after the end: the run lasts %.6gs", end);
    if (axis->window.end_ns <= axis->run.start_ns)
        message_exit("--until is not after the start: the trace goes from %.6gs to %.6gs", start,
                     end);
    message_exit("--until must be later than --from; the run lasts %.6gs", end);
}

static uint64_t round_step(uint64_t least_ns)
{
    static const uint64_t factors[] = {1, 2, 5};

    for (uint64_t power = 1; power <= UINT64_MAX / 10; power *= 10)
        for (size_t index = 0; index < ARRAY_COUNT(factors); index++)
            if (factors[index] * power >= least_ns)
                return factors[index] * power;
    return least_ns;
}

struct intervals intervals_of(struct period period, size_t most)
{
    uint64_t last = larger_of(period_length(period), 1) - 1, step = round_step(last / most + 1);

    return (struct intervals){period.start_ns, period.start_ns + last + 1, step, last / step + 1};
}

struct period intervals_at(const struct intervals *intervals, size_t index)
{
    uint64_t start = intervals->start_ns + index * intervals->step_ns;

    return (struct period){start, index + 1 < intervals->count ? start + intervals->step_ns
                                                               : intervals->end_ns};
}
