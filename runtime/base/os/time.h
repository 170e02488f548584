/* The kernel's clocks, and sleeping. */
#ifndef TTRACE_OS_TIME_H
#define TTRACE_OS_TIME_H

#include <stdint.h>
#include <time.h>

#define NS_PER_SECOND 1000000000ULL

static inline uint64_t os_ns(struct timespec time)
{
    return (uint64_t)time.tv_sec * NS_PER_SECOND + (uint64_t)time.tv_nsec;
}

static inline struct timespec os_timespec(uint64_t ns)
{
    return (struct timespec){(time_t)(ns / NS_PER_SECOND), (long)(ns % NS_PER_SECOND)};
}

/* 0 on failure. */
uint64_t os_clock_ns(clockid_t clock);

/* The clock of a thread's CPU time. Any thread of its process can read it, until it has gone. */
static inline clockid_t os_cpu_clock(uint32_t tid)
{
    enum { EXACT_AND_OF_A_THREAD = 6 };
    return (clockid_t)(~tid << 3 | EXACT_AND_OF_A_THREAD);
}

/* The time from one of the scheduler's ticks to the next; 0 on failure. */
uint64_t os_kernel_tick_ns(void);

/* May return early. */
void os_sleep(uint64_t ns);

#endif
