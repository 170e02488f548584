#include "cli/input/own/process_recording.h"

#include "cli/base/message.h"
#include "cli/base/names.h"
#include "cli/base/walk.h"
#include "common/base/affix.h"
#include "common/base/array.h"
#include "common/recording/recording_reader.h"

#include <bsd/stdlib.h>
#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <poll.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define REMOVED " (deleted)"

enum { MOST_TRIES = 20, RETRY_MS = 50 };

struct search {
    pid_t pid;
    int access;
    const char *thread; /* the folder in /proc of one of its threads */
    struct process_recording found;
};

/* Its pid as it knows it, which in a container is another. */
static uint32_t own_pid(const struct search *search)
{
    FILE *status = fopen(name_printf("%s/status", search->thread), "re");
    uint32_t pid = (uint32_t)search->pid;
    char *line = NULL;
    size_t size = 0;

    while (status && getline(&line, &size, status) > 0)
        if (starts_with(line, "NStgid:\t"))
            pid = (uint32_t)strtoul(strrchr(line, '\t'), NULL, 10);
    if (status)
        fclose(status);
    free(line);
    return pid;
}

/* A forked child has its parent's recording mapped at first, and a path may lead to another file
 * than it did. */
static bool is_its_own(const struct search *search, int descriptor)
{
    struct recording_header header;
    const ssize_t wanted = offsetof(struct recording_header, rank);
    struct stat file;

    return fstat(descriptor, &file) == 0 && S_ISREG(file.st_mode) &&
           pread(descriptor, &header, wanted, 0) == wanted &&
           memcmp(header.magic, RECORDING_MAGIC, RECORDING_MAGIC_SIZE) == 0 &&
           header.pid == own_pid(search);
}

/* In a container the name is one of the process's own file system, but after chroot() it is ours.
 */
static void open_mapped(struct search *search, const char *name)
{
    const char *paths[] = {name_printf("%s/root%s", search->thread, name), name};

    for (size_t i = 0; i < ARRAY_COUNT(paths); i++) {
        int descriptor = open(paths[i], search->access | O_CLOEXEC | O_NOCTTY | O_NONBLOCK);

        if (descriptor >= 0 && is_its_own(search, descriptor)) {
            search->found =
                (struct process_recording){descriptor, name_intern(name), true, NULL, NULL};
            return;
        }
        if (descriptor >= 0)
            close(descriptor);
        else if (errno != ENOENT && errno != ESRCH && errno != ENOTDIR && !search->found.fault)
            search->found.fault =
                name_printf("the recording of process %d, %s: %s%s", search->pid, name,
                            strerror(errno), errno == EACCES ? "; run this as its owner" : "");
    }
}

/* The kernel spells a newline in a name so. */
static void unescape(char *name)
{
    for (char *at; (at = strstr(name, "\\012")); name = at + 1) {
        *at = '\n';
        memmove(at + 1, at + 4, strlen(at + 4) + 1);
    }
}

static void search_maps(struct search *search)
{
    FILE *maps = fopen(name_printf("%s/maps", search->thread), "re");
    char *line = NULL;
    size_t size = 0;

    if (!maps && errno != ENOENT && errno != ESRCH)
        search->found.fault = name_printf(
            "cannot look into process %d: %s; it may be another user's, so run this as that user "
            "or as root",
            search->pid, strerror(errno));
    while (maps && search->found.descriptor < 0 && getline(&line, &size, maps) > 0) {
        char *name = strchr(line, '/');

        search->found.is_alive = true;
        line[strcspn(line, "\n")] = '\0';
        if (!name || !starts_with(line + strcspn(line, " "), " rw-s"))
            continue;
        unescape(name);
        if (ends_with(name, RECORDING_SUFFIX))
            open_mapped(search, name);
        else if (ends_with(name, RECORDING_SUFFIX REMOVED))
            search->found.removed =
                name_printf("%.*s", (int)(strlen(name) - strlen(REMOVED)), name);
    }
    if (maps)
        fclose(maps);
    free(line);
}

/* Goes by its threads, since /proc/PID shows no memory once the main thread has exited. */
struct process_recording process_recording_open(pid_t pid, int access)
{
    struct search search = {pid, access, .found.descriptor = -1};
    const char *folder = name_printf("/proc/%d/task", pid);
    DIR *threads = opendir(folder);

    for (const struct dirent *entry;
         threads && !search.found.is_alive && !search.found.fault && (entry = readdir(threads));) {
        search.thread = name_printf("%s/%s", folder, entry->d_name);
        if (entry->d_name[0] != '.')
            search_maps(&search);
    }
    if (threads)
        closedir(threads);
    return search.found;
}

void process_recording_refuse(pid_t pid)
{
    message_exit(
        "process %d has no recording: it was built without the plugin, has TTRACE_MODE=off, "
        "is a forked child that has run no traced code yet, or has ended",
        pid);
}

struct process_recording process_recording_require(const char *operand, int access, pid_t *pid)
{
    if (!(*pid = (pid_t)strtonum(operand, 1, INT_MAX, NULL)))
        message_exit("'%s' is no PID", operand);
    if (getpgid(*pid) < 0 && errno == ESRCH)
        message_exit("there is no process %d", *pid);
    if (!is_folder(name_printf("/proc/%d", *pid)))
        message_exit("/proc does not show process %d; it may be another user's", *pid);
    for (int tries = MOST_TRIES;; tries--) {
        struct process_recording found = process_recording_open(*pid, access);

        if (found.descriptor >= 0)
            return found;
        if (found.fault)
            message_exit("%s", found.fault);
        if (found.removed)
            message_exit("the recording of process %d, %s, has been removed; the process still "
                         "writes its trace when it ends",
                         *pid, found.removed);
        if (!tries || !found.is_alive)
            process_recording_refuse(*pid);
        poll(NULL, 0, RETRY_MS);
    }
}
