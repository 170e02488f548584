#include "cli/input/own/liveness.h"

#include "common/recording/recording_reader.h"

#include <errno.h>
#include <glob.h>
#include <inttypes.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <sys/utsname.h>
#include <unistd.h>

static bool is_locked(int descriptor)
{
    if (flock(descriptor, LOCK_SH | LOCK_NB))
        return errno == EWOULDBLOCK;
    flock(descriptor, LOCK_UN);
    return false;
}

/* The start of a small file; empty if it cannot be read. */
static void read_text(const char *path, char *text, size_t size)
{
    FILE *stream = fopen(path, "re");

    text[stream ? fread(text, 1, size - 1, stream) : 0] = '\0';
    if (stream)
        fclose(stream);
}

static bool is_from_this_boot(const struct recording_header *header)
{
    char boot_id[sizeof header->identity.boot_id];

    read_text("/proc/sys/kernel/random/boot_id", boot_id, sizeof boot_id);
    boot_id[strcspn(boot_id, "\n")] = '\0';
    return *boot_id && !strncmp(boot_id, header->identity.boot_id, sizeof boot_id);
}

static bool has_this_host_name(const struct recording_header *header)
{
    struct utsname system;
    return !uname(&system) && !strncmp(system.nodename, header->host, sizeof header->host);
}

static bool has_start_time(const char *stat_path, uint64_t start_time)
{
    enum { FIELDS_AFTER_NAME = 20 };
    char text[1024];

    read_text(stat_path, text, sizeof text);

    const char *field = strrchr(text, ')');
    for (int at = 0; at < FIELDS_AFTER_NAME && field; at++)
        field = strchr(field + 1, ' ');
    return field && strtoull(field, NULL, 10) == start_time;
}

/* Whether a `maps` file has the recording. overlayfs may show another inode there, so its name is
 * compared too. A process whose mappings are secret is given the benefit of the doubt. */
static bool maps_file(const char *maps_path, const struct stat *file, const char *name)
{
    FILE *stream = fopen(maps_path, "re");
    bool found = !stream && errno == EACCES;
    char *line = NULL;
    size_t size = 0;

    while (stream && !found && getline(&line, &size, stream) > 0) {
        const char *last = strrchr(line, '/');
        uintmax_t inode;

        line[strcspn(line, "\n")] = '\0';
        found = last && sscanf(line, "%*s rw-s %*s %*s %ju", &inode) == 1 &&
                (inode == file->st_ino || !strcmp(last, name));
    }
    free(line);
    if (stream)
        fclose(stream);
    return found;
}

/* A process keeps its pid and its start across exec(), and has no mappings once its first thread
 * has ended. So one of its threads must have the recording mapped. */
static bool has_mapped(const char *stat_path, const struct stat *file, const char *name)
{
    char pattern[64];
    glob_t threads = {0};
    bool found = false;

    snprintf(pattern, sizeof pattern, "%.*s/task/*/maps",
             (int)(strrchr(stat_path, '/') - stat_path), stat_path);
    glob(pattern, GLOB_NOSORT, NULL, &threads);
    for (size_t at = 0; at < smaller_of(threads.gl_pathc, 2) && !found; at++)
        found = maps_file(threads.gl_pathv[at], file, name);
    globfree(&threads);
    return found;
}

/* In another PID namespace, such as a container's, it has another number than it thinks. */
static bool has_writer(int descriptor, const struct recording_header *header)
{
    char pattern[32] = "/proc/[0-9]*/stat", link[32];
    struct stat file, namespace;
    glob_t processes = {0};
    bool found = false;

    snprintf(link, sizeof link, "/proc/self/fd/%d", descriptor);
    if (fstat(descriptor, &file) || file.st_ino != header->inode)
        return false;
    if (!stat("/proc/self/ns/pid", &namespace) &&
        namespace.st_ino == header->identity.pid_namespace)
        snprintf(pattern, sizeof pattern, "/proc/%" PRIu32 "/stat", header->pid);

    char path[PATH_MAX] = "/";
    const char *name = readlink(link, path, sizeof path - 1) > 0 ? strrchr(path, '/') : NULL;
    glob(pattern, GLOB_NOSORT, NULL, &processes);
    for (size_t at = 0; at < processes.gl_pathc && !found; at++)
        found = has_start_time(processes.gl_pathv[at], header->identity.start_time) &&
                has_mapped(processes.gl_pathv[at], &file, name ? name : "");
    globfree(&processes);
    return found;
}

/* On overlayfs, which is every container's root, a mapping does not keep its file's lock. */
enum liveness recording_liveness(int descriptor)
{
    struct recording_header bytes, header;
    ssize_t size = pread(descriptor, &bytes, sizeof bytes, 0);

    if (size < 0 || recording_read_header(&bytes, (size_t)size, &header) != RECORDING_OK)
        return RECORDING_IS_LEFT_OVER;

    bool is_from_here = is_from_this_boot(&header);
    if (is_locked(descriptor))
        return is_from_here || has_this_host_name(&header) ? RECORDING_RUNS_HERE
                                                           : RECORDING_RUNS_ELSEWHERE;
    return is_from_here && has_writer(descriptor, &header) ? RECORDING_RUNS_HERE
                                                           : RECORDING_IS_LEFT_OVER;
}
