#include "runtime/base/os/time.h"

#include "runtime/base/os/call.h"

uint64_t os_clock_ns(clockid_t clock)
{
    struct timespec time = {0};

    OS(clock_gettime, clock, &time);
    return os_ns(time);
}

uint64_t os_kernel_tick_ns(void)
{
    struct timespec time = {0};

    OS(clock_getres, CLOCK_MONOTONIC_COARSE, &time);
    return os_ns(time);
}

void os_sleep(uint64_t ns)
{
    struct timespec time = os_timespec(ns);
    OS(nanosleep, &time, NULL);
}
