#include "output.h"

#include "common/recording/recording_reader.h"
#include "image.h"
#include "os.h"
#include "settings.h"
#include "text.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/file.h>

enum { MAX_ATTEMPTS = 10000 };

struct output output;

static char working_folder[PATH_MAX];

/* The trace's path, before anything is added to make it unique. */
struct wish {
    struct text path;
    bool has_pid;
};

void output_set_up(void)
{
    if (OS(getcwd, working_folder, sizeof working_folder) < 0 || working_folder[0] != '/')
        text_fill(working_folder, sizeof working_folder, ".");
}

static void expand(struct wish *wish, const char *pattern)
{
    for (; *pattern; pattern++) {
        if (*pattern != '%' || *++pattern == '%') {
            text_add_bytes(&wish->path, pattern, 1);
        } else if (*pattern == 'p') {
            text_add_number(&wish->path, image.pid);
            wish->has_pid = true;
        } else if (*pattern == 'r') {
            text_add_number(&wish->path, settings.rank < 0 ? 0 : (uint64_t)settings.rank);
        } else {
            text_add(&wish->path, *pattern == 'n' ? image.name : image.host);
        }
    }
}

static struct wish make_wish(void)
{
    static char bytes[PATH_MAX];
    struct wish wish = {.path = TEXT_IN(bytes)};
    struct stat status;

    if (settings.output[0] != '/') {
        text_add(&wish.path, working_folder);
        text_add(&wish.path, working_folder[1] || working_folder[0] != '/' ? "/" : "");
    }
    expand(&wish, settings.output);
    if (bytes[wish.path.length - 1] != '/' && !os_stat(bytes, &status, 0) &&
        S_ISDIR(status.st_mode))
        text_add(&wish.path, "/");
    if (bytes[wish.path.length - 1] == '/')
        expand(&wish, SETTINGS_DEFAULT_OUTPUT);
    return wish;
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
static bool set_paths(const struct wish *wish, unsigned attempt)
{
    struct text trace = TEXT_IN(output.trace), recording = TEXT_IN(output.recording);
    size_t extension = extension_of(&wish->path);

    text_add_bytes(&trace, wish->path.bytes, extension);
    if (attempt && !wish->has_pid) {
        text_add(&trace, "-");
        text_add_number(&trace, image.pid);
    }
    if (attempt + wish->has_pid > 1) {
        text_add(&trace, "-");
        text_add_number(&trace, attempt + wish->has_pid);
    }
    text_add(&trace, wish->path.bytes + extension);
    text_add(&recording, output.trace);
    text_add(&recording, RECORDING_SUFFIX);
    return !wish->path.cut && !recording.cut;
}

/* The folder that holds the output is made if it was named as one, or differs between processes. */
static void make_folders(void)
{
    if (settings.output[strlen(settings.output) - 1] != '/' && !text_after(settings.output, "%"))
        return;
    for (char *slash = output.trace + 1; *slash; slash++) {
        if (*slash == '/') {
            *slash = '\0';
            OS(mkdirat, AT_FDCWD, output.trace, 0777);
            *slash = '/';
        }
    }
}

static bool is_from_earlier_run(const struct stat *status)
{
    return os_ns(status->st_mtim) < image_born_by_unix_ns();
}

/* Removes the recording that a crash left in an earlier run. One with this pid is from before an
 * exec(), and one that is locked is in use. */
static bool remove_stale_recording(void)
{
    struct recording_header header = {0};
    struct stat status = {0};
    int fd = os_open(output.recording, O_RDONLY);
    if (fd < 0)
        return false;

    bool stale = !OS(flock, fd, LOCK_EX | LOCK_NB) && !OS(fstat, fd, &status) &&
                 S_ISREG(status.st_mode) && status.st_nlink && is_from_earlier_run(&status) &&
                 OS(read, fd, &header, sizeof header) == sizeof header &&
                 memcmp(header.magic, RECORDING_MAGIC, RECORDING_MAGIC_SIZE) == 0 &&
                 header.pid != image.pid && !OS(unlinkat, AT_FDCWD, output.recording, 0);
    OS(close, fd);
    return stale;
}

static int create_recording(bool may_replace)
{
    const int flags = O_RDWR | O_CREAT | O_EXCL;
    int fd = os_open(output.recording, flags);

    if (fd == -ENOENT) {
        make_folders();
        fd = os_open(output.recording, flags);
    } else if (fd == -EEXIST && may_replace && remove_stale_recording()) {
        fd = os_open(output.recording, flags);
    }
    return fd;
}

int output_check(const char *path)
{
    static const char descriptors[] = "/proc/";
    char target[sizeof descriptors] = "";
    struct stat status;

    if (!os_stat(path, &status, 0) && !S_ISREG(status.st_mode))
        return S_ISDIR(status.st_mode) ? EISDIR : EINVAL;
    OS(readlinkat, AT_FDCWD, path, target, sizeof target - 1);
    return memcmp(target, descriptors, sizeof target) == 0 ? EINVAL : 0;
}

/* The trace is looked for second: its owner makes it before giving up the recording's name. */
static int claim_paths(bool may_replace)
{
    struct stat status;

    if (may_replace && output_check(output.trace))
        return -ENODEV;

    int fd = create_recording(may_replace);
    if (fd < 0)
        return fd;
    if (!os_stat(output.trace, &status, AT_SYMLINK_NOFOLLOW) &&
        !(may_replace && is_from_earlier_run(&status))) {
        OS(unlinkat, AT_FDCWD, output.recording, 0);
        OS(close, fd);
        return -EEXIST;
    }
    /* The mapping keeps this lock after the descriptor is closed: it tells readers that we live. */
    OS(flock, fd, LOCK_EX | LOCK_NB);
    return fd;
}

int output_claim(void)
{
    struct wish wish = make_wish();
    int fd = -EEXIST;

    /* A fixed name replaces the trace of an earlier run, as any program's output would. */
    for (unsigned attempt = 0; attempt < MAX_ATTEMPTS && fd == -EEXIST; attempt++)
        fd = set_paths(&wish, attempt) ? claim_paths(!attempt && !wish.has_pid && !image.forked)
                                       : -ENAMETOOLONG;
    return fd;
}

/* If this run crashed, that trace would pass for its own. */
void output_remove_earlier_trace(void)
{
    OS(unlinkat, AT_FDCWD, output.trace, 0);
}
