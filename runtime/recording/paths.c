#include "runtime/recording/paths.h"

#include "runtime/base/image.h"
#include "runtime/base/os/files.h"
#include "runtime/base/os/time.h"
#include "runtime/base/settings.h"
#include "runtime/base/text.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>

enum { MAX_ATTEMPTS = 10000 };

struct paths paths;

static char working_folder[PATH_MAX];

/* The trace's path, before anything is added to make it unique. */
struct wanted_path {
    struct text path;
    bool has_pid;
};

void paths_set_up(void)
{
    if (!os_working_folder(working_folder, sizeof working_folder))
        text_fill(working_folder, sizeof working_folder, ".");
}

static void expand(struct wanted_path *wanted, const char *pattern)
{
    for (; *pattern; pattern++) {
        if (*pattern != '%' || *++pattern == '%') {
            text_add_bytes(&wanted->path, pattern, 1);
        } else if (*pattern == 'p') {
            text_add_number(&wanted->path, image.pid);
            wanted->has_pid = true;
        } else if (*pattern == 'r') {
            text_add_number(&wanted->path, settings.rank < 0 ? 0 : (uint64_t)settings.rank);
        } else {
            text_add(&wanted->path, *pattern == 'n' ? image.name : image.host);
        }
    }
}

static struct wanted_path make_wanted_path(void)
{
    static char bytes[PATH_MAX];
    struct wanted_path wanted = {.path = TEXT_IN(bytes)};
    struct stat status;

    if (settings.output[0] != '/') {
        text_add(&wanted.path, working_folder);
        text_add(&wanted.path, working_folder[1] || working_folder[0] != '/' ? "/" : "");
    }
    expand(&wanted, settings.output);
    if (bytes[wanted.path.length - 1] != '/' && !os_stat(bytes, &status, 0) &&
        S_ISDIR(status.st_mode))
        text_add(&wanted.path, "/");
    if (bytes[wanted.path.length - 1] == '/')
        expand(&wanted, SETTINGS_DEFAULT_OUTPUT);
    return wanted;
}

/* Where the file name's extension starts, or else its end. */
static size_t extension_of(const struct text *path)
{
    size_t dot = path->length;

    for (size_t at = 1; at < path->length; at++) {
        if (path->bytes[at] == '/')
            dot = path->length;
        else if (path->bytes[at] == '.' && path->bytes[at - 1] != '/')
            dot = at;
    }
    return dot;
}

/* NAME.json, then NAME-PID.json unless the pid is in it already, then with -2, -3 and so on. */
static bool set_paths(const struct wanted_path *wanted, unsigned attempt)
{
    struct text trace = TEXT_IN(paths.trace), recording = TEXT_IN(paths.recording);
    size_t extension = extension_of(&wanted->path);

    text_add_bytes(&trace, wanted->path.bytes, extension);
    if (attempt && !wanted->has_pid) {
        text_add(&trace, "-");
        text_add_number(&trace, image.pid);
    }
    if (attempt + wanted->has_pid > 1) {
        text_add(&trace, "-");
        text_add_number(&trace, attempt + wanted->has_pid);
    }
    text_add(&trace, wanted->path.bytes + extension);
    text_add(&recording, paths.trace);
    text_add(&recording, RECORDING_SUFFIX);
    return !wanted->path.cut && !recording.cut;
}

/* The folder that holds the output is made if it was named as one, or differs between processes. */
static void make_folders(void)
{
    if (settings.output[strlen(settings.output) - 1] != '/' && !text_after(settings.output, "%"))
        return;
    for (char *slash = paths.trace + 1; *slash; slash++) {
        if (*slash == '/') {
            *slash = '\0';
            os_make_folder(paths.trace);
            *slash = '/';
        }
    }
}

static bool is_from_earlier_run(const struct stat *status)
{
    return os_ns(status->st_mtim) < image_born_by_unix_ns();
}

/* This process itself may have written it, before an exec(). */
static bool may_be_in_use(int fd)
{
    static struct recording_header header;

    memset(&header, 0, sizeof header);
    return os_read(fd, &header, sizeof header) < (long)offsetof(struct recording_header, name) ||
           memcmp(header.magic, RECORDING_MAGIC, RECORDING_MAGIC_SIZE) != 0 ||
           (header.format > 1 && header.identity.start_time ? image_sees_writer_of(&header)
                                                            : header.pid == image.pid);
}

/* Removes the recording that a crash left in an earlier run. NFS locks only a file that is open for
 * writing, and a file system with no locks leaves the question to the header. */
static bool remove_stale_recording(void)
{
    struct stat status;
    int fd = os_open(paths.recording, O_RDWR);

    if (fd == -EACCES)
        fd = os_open(paths.recording, O_RDONLY);
    if (fd < 0)
        return false;

    bool stale = os_try_lock(fd) != -EWOULDBLOCK && !os_stat_open(fd, &status) &&
                 S_ISREG(status.st_mode) && status.st_nlink && is_from_earlier_run(&status) &&
                 !may_be_in_use(fd) && !os_remove(paths.recording);
    os_close(fd);
    return stale;
}

static int create_recording(bool may_replace)
{
    const int flags = O_RDWR | O_CREAT | O_EXCL;
    int fd = os_open(paths.recording, flags);

    if (fd == -ENOENT) {
        make_folders();
        fd = os_open(paths.recording, flags);
    } else if (fd == -EEXIST && may_replace && remove_stale_recording()) {
        fd = os_open(paths.recording, flags);
    }
    return fd;
}

int paths_check(const char *path)
{
    static const char descriptors[] = "/proc/";
    char target[sizeof descriptors] = "";
    struct stat status;

    if (!os_stat(path, &status, 0) && !S_ISREG(status.st_mode))
        return S_ISDIR(status.st_mode) ? EISDIR : EINVAL;
    os_read_link(path, target, sizeof target - 1);
    return memcmp(target, descriptors, sizeof target) == 0 ? EINVAL : 0;
}

/* The trace is looked for second: its owner makes it before giving up the recording's name. */
static int claim_paths(bool may_replace)
{
    struct stat status;

    if (may_replace && paths_check(paths.trace))
        return -ENODEV;

    int fd = create_recording(may_replace);
    if (fd < 0)
        return fd;
    if (!os_stat(paths.trace, &status, AT_SYMLINK_NOFOLLOW) &&
        !(may_replace && is_from_earlier_run(&status))) {
        os_remove(paths.recording);
        os_close(fd);
        return -EEXIST;
    }
    /* On most file systems the mapping keeps this lock, which tells readers that we live. */
    os_try_lock(fd);
    return fd;
}

int paths_claim(void)
{
    struct wanted_path wanted = make_wanted_path();
    int fd = -EEXIST;

    /* A fixed name replaces the trace of an earlier run, as any program's output would. */
    for (unsigned attempt = 0; attempt < MAX_ATTEMPTS && fd == -EEXIST; attempt++)
        fd = set_paths(&wanted, attempt) ? claim_paths(!attempt && !wanted.has_pid && !image.forked)
                                         : -ENAMETOOLONG;
    return fd;
}

/* If this run crashed, that trace would pass for its own. */
void paths_remove_earlier_trace(void)
{
    os_remove(paths.trace);
}
