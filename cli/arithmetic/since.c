#include "cli/arithmetic/since.h"

#include "cli/arithmetic/profile_copy.h"
#include "cli/arithmetic/subtract.h"
#include "cli/base/allocate.h"
#include "cli/base/message.h"

#include <stdlib.h>

struct earlier_process {
    uint64_t key;
    size_t profile; /* which holds it */
    uint64_t duration_ns;
};

struct since since_empty(const char *path)
{
    return (struct since){.path = path, .processes = RECORD_SET(struct earlier_process)};
}

void since_add(struct since *since, const struct profile *profile, const char *path)
{
    bool *is_new = allocate(profile->process_count, sizeof *is_new);

    for (size_t index = 0; index < profile->process_count; index++) {
        const struct profile_process *process = &profile->processes[index];
        if (!process->id)
            message_exit("--since %s: another tool's trace does not say which process it is of",
                         path);
        struct earlier_process added = {process->id, since->count, process->duration_ns};
        is_new[index] = !record_set_find(&since->processes, &process->id);
        allocated(record_set_put(&since->processes, &added));
    }
    since->profiles = allocate_next(since->profiles, since->count, sizeof *since->profiles);
    profile_copy(&since->profiles[since->count++], profile, is_new);
    free(is_new);
}

uint64_t since_skipped_ns(const struct since *since, uint64_t id)
{
    const struct earlier_process *earlier = record_set_find(&since->processes, &id);
    return earlier ? earlier->duration_ns : 0;
}

void since_apply(struct since *since, struct profile *later, const char *path)
{
    bool *needed = allocate(since->count, sizeof *needed);

    for (size_t index = 0; index < later->process_count; index++) {
        const struct profile_process *process = &later->processes[index];
        const struct earlier_process *earlier = record_set_find(&since->processes, &process->id);
        if (!earlier) {
            since->whole++;
        } else if (earlier->duration_ns > process->duration_ns) {
            message_exit("--since %s: that is later than %s; swap the two", since->path, path);
        } else {
            needed[earlier->profile] = true;
            since->subtracted++;
        }
    }
    for (size_t index = 0; index < since->count; index++)
        if (needed[index])
            subtract_profile(later, &since->profiles[index]);
    free(needed);
}

void since_check(const struct since *since)
{
    if (!since->subtracted)
        message_exit(
            "--since %s: that is a trace of another process; it must be an earlier trace of "
            "the same one, such as ttrace_write() makes",
            since->path);
    if (since->whole)
        message_warn(
            "--since %s: nothing is subtracted from %zu of the %zu processes, which it does "
            "not hold",
            since->path, since->whole, since->whole + since->subtracted);
}

void since_free(struct since *since)
{
    for (size_t index = 0; index < since->count; index++)
        profile_free(&since->profiles[index]);
    free(since->profiles);
    record_set_free(&since->processes);
}
