/* The one way into the kernel, for the files of this folder alone.
 *
 * The runtime's system calls bypass libc. So they keep errno, are no cancellation points, are not
 * seen by sanitizers, and work on the sampler's thread, which libc does not know. Unless a function
 * of this folder says otherwise, its failure is a negative errno value. */
#ifndef TTRACE_OS_CALL_H
#define TTRACE_OS_CALL_H

#include <stdbool.h>
#include <sys/syscall.h>

long os_call(long number, long a, long b, long c, long d, long e, long f);

/* OS(openat, AT_FDCWD, path, flags) */
#define OS(...) OS_CALL_(__VA_ARGS__, 0, 0, 0, 0, 0, 0, 0)
#define OS_CALL_(name, a, b, c, d, e, f, ...)                                                      \
    os_call(SYS_##name, (long)(a), (long)(b), (long)(c), (long)(d), (long)(e), (long)(f))

static inline bool os_failed(long result)
{
    return (unsigned long)result > -4096UL;
}

#endif
