#include "cli/top/target.h"

#include "cli/arithmetic/profile_copy.h"
#include "cli/arithmetic/subtract.h"
#include "cli/base/allocate.h"
#include "cli/base/message.h"
#include "cli/base/names.h"
#include "cli/base/walk.h"
#include "cli/input/input_file.h"
#include "common/recording/recording_reader.h"

#include <bsd/stdlib.h>
#include <dirent.h>
#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>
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
        target->fault = allocate_printf("%s: %s", path, error.cause);
    }
    profile_free(&found);
}

/* The caller frees the path. NULL if the thread has no recording mapped, or has ended. */
static char *mapped_recording(struct target *target, const char *thread)
{
    char *maps = allocate_printf("%s/maps", thread), *line = NULL, *path = NULL;
    FILE *stream = fopen(maps, "re");
    size_t size = 0;

    if (!stream && errno != ENOENT && errno != ESRCH)
        target->fault = allocate_printf("%s: %m; run this as the process's user", maps);
    while (stream && !path && getline(&line, &size, stream) > 0) {
        const char *name = strchr(line, '/');

        target->alive = true;
        line[strcspn(line, "\n")] = '\0';
        /* In a container, the name is one of its own file system. */
        if (name && input_file_names_recording(name))
            path = allocate_printf("%s/root%s", thread, name);
    }
    if (stream)
        fclose(stream);
    free(line);
    free(maps);
    return path;
}

/* Goes by its threads, since /proc/PID shows no memory once the main thread has exited. */
static void read_process(struct target *target, struct profile *profile)
{
    char *folder = allocate_printf("/proc/%d/task", target->pid), *path = NULL;
    DIR *threads = opendir(folder);

    for (const struct dirent *entry; threads && !path && (entry = readdir(threads));) {
        char *thread = allocate_printf("%s/%s", folder, entry->d_name);

        path = entry->d_name[0] == '.' ? NULL : mapped_recording(target, thread);
        free(thread);
    }
    if (threads)
        closedir(threads);
    free(folder);
    if (path)
        add_if_running(target, path, profile);
    free(path);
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
