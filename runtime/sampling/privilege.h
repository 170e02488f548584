/* libc makes setuid() reach every thread that it knows of, which the sampler is not. Where the
 * plugin sees such a call, the sampler is ended before it. This covers calls from other code. */
#ifndef TTRACE_PRIVILEGE_H
#define TTRACE_PRIVILEGE_H

#include <stdbool.h>
#include <stdint.h>

struct privilege {
    uint64_t capabilities; /* that the calling thread is permitted */
};

struct privilege privilege_now(void);

/* If the process's first thread has given up capabilities that the calling one has, takes that
 * thread's ids and capabilities. False if that fails, and the caller must end. */
bool privilege_follow(struct privilege *privilege);

#endif
