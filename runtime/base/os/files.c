#include "runtime/base/os/files.h"

#include "runtime/base/os/call.h"
#include "runtime/base/os/signals.h"
#include "runtime/base/os/time.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <sched.h>
#include <sys/file.h>
#include <sys/mman.h>
#include <unistd.h>

#ifndef SYS_close_range
#define SYS_close_range 436
#endif

/* A program that has closed its standard streams may still print to them. */
static int above_standard_streams(long fd)
{
    long higher = fd >= 0 && fd <= STDERR_FILENO ? OS(fcntl, fd, F_DUPFD_CLOEXEC, 3) : -1;
    if (higher < 0)
        return (int)fd;
    OS(close, fd);
    return (int)higher;
}

int os_open(const char *path, int flags)
{
    return above_standard_streams(
        OS(openat, AT_FDCWD, path, flags | O_CLOEXEC | O_NOFOLLOW | O_NOCTTY | O_NONBLOCK, 0666));
}

int os_close(int fd)
{
    return (int)OS(close, fd);
}

int os_stat(const char *path, struct stat *status, int flags)
{
    *status = (struct stat){0};
    return (int)OS(newfstatat, AT_FDCWD, path, status, flags);
}

int os_stat_open(int fd, struct stat *status)
{
    *status = (struct stat){0};
    return (int)OS(fstat, fd, status);
}

long os_read(int fd, void *bytes, size_t size)
{
    return OS(pread64, fd, bytes, size, 0);
}

long os_read_text(int fd, char *text, size_t size)
{
    long length = fd < 0 ? fd : os_read(fd, text, size - 1);

    text[length > 0 ? length : 0] = '\0';
    return length;
}

long os_read_file(const char *path, char *text, size_t size)
{
    int fd = os_open(path, O_RDONLY);
    long length = os_read_text(fd, text, size);

    if (fd >= 0)
        OS(close, fd);
    return length;
}

static uint64_t hold_write_signals(void)
{
    return os_block_signals(OS_SIGNAL(SIGPIPE) | OS_SIGNAL(SIGXFSZ));
}

/* Takes back the signal that came with the error, which would kill the program. */
static int release_write_signals(uint64_t mask, long result)
{
    if (result == -EPIPE || result == -EFBIG)
        os_discard_signal(result == -EPIPE ? SIGPIPE : SIGXFSZ);
    os_restore_signals(mask);
    return (int)result;
}

int os_open_blank(size_t size)
{
    int fd = above_standard_streams(OS(memfd_create, "ttrace", MFD_CLOEXEC));
    if (fd < 0)
        return fd;

    uint64_t mask = hold_write_signals();
    int error = release_write_signals(mask, OS(ftruncate, fd, size));
    if (error)
        OS(close, fd);
    return error ? error : fd;
}

int os_write(int fd, const void *bytes, size_t size)
{
    uint64_t mask = hold_write_signals();
    long error = 0;

    for (size_t done = 0; done < size && !error;) {
        long written = OS(write, fd, (const char *)bytes + done, size - done);
        if (written > 0)
            done += (size_t)written;
        else if (written != -EINTR)
            error = written ? written : -EIO;
    }
    return release_write_signals(mask, error);
}

static int write_zeros(int fd, uint64_t from, uint64_t to)
{
    static char zeros[1 << 14];
    long error = OS(lseek, fd, from, SEEK_SET);

    for (; from < to && error >= 0; from += sizeof zeros)
        error = os_write(fd, zeros, to - from < sizeof zeros ? to - from : sizeof zeros);
    return error < 0 ? (int)error : 0;
}

int os_reserve(int fd, uint64_t from, uint64_t to)
{
    uint64_t mask = hold_write_signals();
    int error = release_write_signals(mask, OS(fallocate, fd, 0, from, to - from));

    return error == -EOPNOTSUPP || error == -ENOSYS ? write_zeros(fd, from, to) : error;
}

int os_try_lock(int fd)
{
    return (int)OS(flock, fd, LOCK_EX | LOCK_NB);
}

void os_touch(int fd)
{
    struct timespec now = os_timespec(os_clock_ns(CLOCK_REALTIME)), times[] = {now, now};
    OS(utimensat, fd, NULL, times, 0);
}

int os_rename(const char *from, const char *to)
{
    return (int)OS(renameat, AT_FDCWD, from, AT_FDCWD, to);
}

int os_remove(const char *path)
{
    return (int)OS(unlinkat, AT_FDCWD, path, 0);
}

void os_make_folder(const char *path)
{
    OS(mkdirat, AT_FDCWD, path, 0777);
}

long os_read_link(const char *path, char *target, size_t size)
{
    return OS(readlinkat, AT_FDCWD, path, target, size);
}

bool os_working_folder(char *path, size_t size)
{
    return OS(getcwd, path, size) >= 0 && path[0] == '/';
}

static void close_listed(int list)
{
    _Alignas(struct dirent64) char entries[1024];

    for (long size; (size = OS(getdents64, list, entries, sizeof entries)) > 0;) {
        for (long at = 0; at < size; at += ((struct dirent64 *)(entries + at))->d_reclen) {
            const char *name = entries + at + offsetof(struct dirent64, d_name);
            int fd = 0;

            for (const char *digit = name; *digit >= '0'; digit++)
                fd = fd * 10 + *digit - '0';
            if (*name != '.' && fd != list)
                OS(close, fd);
        }
    }
}

/* Before Linux 5.9, the table can only be copied. A copy that stayed open would keep the program's
 * pipes from closing, so it is made only if its list can be read. */
bool os_leave_descriptors(void)
{
    enum { UNSHARE_FIRST = 2 };
    static const char own_list[] = "/proc/thread-self/fd";

    if (!OS(close_range, 0, ~0U, UNSHARE_FIRST))
        return true;
    if (OS(faccessat, AT_FDCWD, own_list, R_OK) || OS(unshare, CLONE_FILES))
        return false;

    OS(close, STDIN_FILENO); /* makes sure of room for the list's descriptor */
    int list = (int)OS(openat, AT_FDCWD, own_list, O_RDONLY | O_DIRECTORY);
    close_listed(list);
    OS(close, list);
    return true;
}
