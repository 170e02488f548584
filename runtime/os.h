/* The runtime's system calls. They bypass libc, so they keep errno, are no cancellation points, are
 * not seen by sanitizers, and work on the sampler's thread, which libc does not know.
 * Unless stated otherwise, a failure is a negative errno value. */
#ifndef TTRACE_OS_H
#define TTRACE_OS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <time.h>

#define NS_PER_SECOND 1000000000ULL

long os_call(long number, long a, long b, long c, long d, long e, long f);

/* OS(openat, AT_FDCWD, path, flags) */
#define OS(...) OS_CALL_(__VA_ARGS__, 0, 0, 0, 0, 0, 0, 0)
#define OS_CALL_(name, a, b, c, d, e, f, ...)                                                      \
    os_call(SYS_##name, (long)(a), (long)(b), (long)(c), (long)(d), (long)(e), (long)(f))

static inline bool os_failed(long result)
{
    return (unsigned long)result > -4096UL;
}

/* Zeroed private memory, or NULL. */
void *os_map(size_t size);

/* As os_map(), but a child process finds it zeroed again, however it was forked. */
void *os_map_wiped(size_t size);

/* Whether that works. It does not before Linux 4.14, or under qemu-user. `page` is such memory. */
bool os_wipes_on_fork(void *page);

/* Close-on-exec, and never through a link in the path's last part. */
int os_open(const char *path, int flags);

int os_stat(const char *path, struct stat *status, int flags);

/* Reads the start of a small file as a string. Returns its length. */
long os_read_file(const char *path, char *text, size_t size);

/* Writes all of it. Neither this nor os_reserve() leaves a SIGPIPE or SIGXFSZ behind. */
int os_write(int fd, const void *bytes, size_t size);

/* Extends a file from `from` to `to` bytes with real blocks, so that using them cannot SIGBUS. */
int os_reserve(int fd, uint64_t from, uint64_t to);

/* 0 on failure. */
uint64_t os_clock_ns(clockid_t clock);

static inline uint64_t os_ns(struct timespec time)
{
    return (uint64_t)time.tv_sec * NS_PER_SECOND + (uint64_t)time.tv_nsec;
}

static inline struct timespec os_timespec(uint64_t ns)
{
    return (struct timespec){(time_t)(ns / NS_PER_SECOND), (long)(ns % NS_PER_SECOND)};
}

/* Sleeps while *word is `value`, for at most `timeout_ns` unless that is 0. May return early. */
void os_wait(const uint32_t *word, uint32_t value, uint64_t timeout_ns);
void os_wake(const uint32_t *word);

#define OS_SIGNAL(number) (1ULL << ((number) - 1))

/* Returns the mask to give to os_restore_signals(). */
uint64_t os_block_signals(uint64_t signals);
void os_restore_signals(uint64_t mask);

bool os_thread_exists(uint32_t pid, uint32_t tid);

#endif
