#include "cli/top/target.h"

#include "cli/arithmetic/profile_copy.h"
#include "cli/base/message.h"
#include "cli/base/names.h"
#include "cli/base/walk.h"
#include "cli/input/files/input_file.h"
#include "cli/input/own/process_recording.h"
#include "cli/input/own/recording_file.h"
#include "common/recording/recording_reader.h"

#include <bsd/stdlib.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <unistd.h>

struct target target_of(char *operand)
{
    pid_t pid = (pid_t)strtonum(operand, 1, INT_MAX, NULL);

    if (pid && getpgid(pid) < 0 && errno == ESRCH) {
        if (access(operand, F_OK) != 0)
            message_exit("there is no process %d; if it has ended, give its trace", pid);
        pid = 0;
    }
    return (struct target){.operand = operand, .pid = pid, .is_folder = !pid && is_folder(operand)};
}

/* A recording comes and goes with its process, and is empty at first, so one that is missing or
 * foreign is no error. A link may lead to one that has been added. */
static void add_if_running(struct target *target, const char *path, struct profile *profile)
{
    struct profile found = {0};
    struct input_error error;

    if (input_file_read(path, target->with_events, &found, &error)) {
        if (found.process_count && found.processes[0].running &&
            !profile_find_process(profile, found.processes))
            profile_copy(profile, &found, NULL);
    } else if (error.fault == INPUT_UNUSABLE) {
        target->fault = name_printf("%s: %s", path, error.cause);
    }
    profile_free(&found);
}

static void read_process(struct target *target, struct profile *profile)
{
    struct process_recording found = process_recording_open(target->pid, O_RDONLY);

    target->alive = found.is_alive;
    target->fault = found.fault;
    if (found.descriptor >= 0) {
        struct profile read = {0};
        struct input_error error;

        if (!recording_file_read(found.descriptor, target->with_events, &read, &error))
            target->fault = name_printf("%s: %s", found.path, error.cause);
        else if (read.processes[0].running)
            profile_copy(profile, &read, NULL);
        profile_free(&read);
        close(found.descriptor);
    }
}

static void read_folder(struct target *target, struct profile *profile)
{
    struct walk walk = walk_start(target->operand);

    while (walk_next(&walk)) {
        if (input_file_names_recording(walk.name) && is_regular_file(walk.path))
            add_if_running(target, walk.path, profile);
    }
    walk_end(&walk);
}

static void read_file(struct target *target, struct profile *profile)
{
    const char *path = target->operand;

    add_if_running(
        target, input_file_names_recording(path) ? path : name_printf("%s" RECORDING_SUFFIX, path),
        profile);
}

bool target_read(struct target *target, struct profile *profile)
{
    target->alive = false;
    if (target->pid)
        read_process(target, profile);
    else if (target->is_folder)
        read_folder(target, profile);
    else
        read_file(target, profile);
    return profile->process_count > 0;
}
