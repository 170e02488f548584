#include "os.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <linux/futex.h>
#include <signal.h>
#include <sys/mman.h>
#include <unistd.h>

#define MASK_UNKNOWN UINT64_MAX /* no real mask has SIGKILL */

void *os_map(size_t size)
{
    long address = OS(mmap, 0, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    return os_failed(address) ? NULL : (void *)address;
}

void *os_map_wiped(size_t size)
{
    void *memory = os_map(size);

    if (memory)
        OS(madvise, memory, size, MADV_WIPEONFORK);
    return memory;
}

/* An emulator may agree to any advice, and follow none. */
bool os_wipes_on_fork(void *page)
{
    return !OS(madvise, page, 1, MADV_WIPEONFORK) && OS(madvise, page, 1, -1);
}

int os_open(const char *path, int flags)
{
    long fd =
        OS(openat, AT_FDCWD, path, flags | O_CLOEXEC | O_NOFOLLOW | O_NOCTTY | O_NONBLOCK, 0666);

    /* A program that has closed its standard streams may still print to them. */
    long higher = fd >= 0 && fd <= STDERR_FILENO ? OS(fcntl, fd, F_DUPFD_CLOEXEC, 3) : -1;
    if (higher < 0)
        return (int)fd;
    OS(close, fd);
    return (int)higher;
}

int os_stat(const char *path, struct stat *status, int flags)
{
    *status = (struct stat){0};
    return (int)OS(newfstatat, AT_FDCWD, path, status, flags);
}

long os_read_file(const char *path, char *text, size_t size)
{
    int fd = os_open(path, O_RDONLY);
    long length = fd < 0 ? fd : OS(read, fd, text, size - 1);

    if (fd >= 0)
        OS(close, fd);
    text[length > 0 ? length : 0] = '\0';
    return length;
}

static uint64_t hold_write_signals(void)
{
    return os_block_signals(OS_SIGNAL(SIGPIPE) | OS_SIGNAL(SIGXFSZ));
}

/* Takes back the signal that came with the error, which would kill the program. */
static int release_write_signals(uint64_t mask, long result)
{
    if (result == -EPIPE || result == -EFBIG) {
        uint64_t raised = OS_SIGNAL(result == -EPIPE ? SIGPIPE : SIGXFSZ);
        struct timespec no_wait = {0};
        OS(rt_sigtimedwait, &raised, NULL, &no_wait, sizeof raised);
    }
    os_restore_signals(mask);
    return (int)result;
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

uint64_t os_clock_ns(clockid_t clock)
{
    struct timespec time = {0};

    OS(clock_gettime, clock, &time);
    return os_ns(time);
}

void os_wait(const uint32_t *word, uint32_t value, uint64_t timeout_ns)
{
    struct timespec timeout = os_timespec(timeout_ns);
    OS(futex, word, FUTEX_WAIT_PRIVATE, value, timeout_ns ? &timeout : NULL);
}

void os_wake(const uint32_t *word)
{
    OS(futex, word, FUTEX_WAKE_PRIVATE, 1);
}

uint64_t os_block_signals(uint64_t signals)
{
    uint64_t mask = MASK_UNKNOWN;

    OS(rt_sigprocmask, SIG_BLOCK, &signals, &mask, sizeof mask);
    return mask;
}

void os_restore_signals(uint64_t mask)
{
    /* The program must not go on with its signals blocked, so a failure gets a second try. */
    if (mask != MASK_UNKNOWN && OS(rt_sigprocmask, SIG_SETMASK, &mask, NULL, sizeof mask))
        OS(rt_sigprocmask, SIG_SETMASK, &mask, NULL, sizeof mask);
}

bool os_thread_exists(uint32_t pid, uint32_t tid)
{
    return OS(tgkill, pid, tid, 0) != -ESRCH;
}
