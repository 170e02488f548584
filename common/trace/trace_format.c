#include "common/trace/trace_format.h"

#include "common/base/record_set.h"

struct pid {
    uint32_t key;
    bool taken;
};

static bool assign_pids(const struct profile *profile, struct trace_place *places, uint64_t highest)
{
    struct record_set pids = RECORD_SET(struct pid);
    size_t index = 0;

    for (; index < profile->process_count; index++) {
        struct pid *pid = record_set_get(&pids, &profile->processes[index].pid);
        if (!pid)
            break;
        places[index].pid = pid->key && !pid->taken ? pid->key : ++highest;
        pid->taken = true;
    }
    record_set_free(&pids);
    return index == profile->process_count;
}

bool trace_place_processes(const struct profile *profile, struct trace_place *places)
{
    uint64_t earliest = UINT64_MAX, highest = 0;

    for (size_t index = 0; index < profile->process_count; index++) {
        const struct profile_process *process = &profile->processes[index];
        if (process->start_unix_ns && process->start_unix_ns < earliest)
            earliest = process->start_unix_ns;
        if (process->pid > highest)
            highest = process->pid;
    }
    for (size_t index = 0; index < profile->process_count; index++) {
        uint64_t start = profile->processes[index].start_unix_ns;
        places[index].offset_ns = start ? start - earliest : 0;
    }
    return assign_pids(profile, places, highest);
}
