/* perf's timer runs on while a virtual machine's host has the processor. The kernel's accounts of
 * CPU time leave that out, and some kernels also leave out interrupts. */
#ifndef TTRACE_STOLEN_TIME_H
#define TTRACE_STOLEN_TIME_H

#include "cli/input/perf/samples.h"

#include <sys/resource.h>

#define MACHINE_TIMES "/proc/stat"

/* Of all processors since the machine started, in the kernel's units. */
struct machine_times {
    uint64_t worked, stolen;
};

/* All zeros if the file, which is MACHINE_TIMES, cannot be read. */
struct machine_times stolen_time_read(const char *path);

/* Makes all samples stand for less, if they add up to more than the program's `usage`. That
 * lacks a child that nobody waited for, so they lose no larger a share than the machine did. */
void stolen_time_remove(struct samples *samples, const struct rusage *usage,
                        struct machine_times start, struct machine_times end);

#endif
