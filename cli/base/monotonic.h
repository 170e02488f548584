/* The clock that recordings go by. */
#ifndef TTRACE_MONOTONIC_H
#define TTRACE_MONOTONIC_H

#include <stdint.h>
#include <sys/time.h>
#include <time.h>

static inline uint64_t timespec_ns(struct timespec time)
{
    return (uint64_t)time.tv_sec * 1000000000 + (uint64_t)time.tv_nsec;
}

static inline uint64_t timeval_ns(struct timeval time)
{
    return timespec_ns((struct timespec){time.tv_sec, time.tv_usec * 1000});
}

static inline uint64_t monotonic_ns(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return timespec_ns(now);
}

#endif
