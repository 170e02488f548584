/* The CPU time of a running program that perf takes no samples of: all of the kernel's where perf
 * may not sample it, and that of threads too short for a sample. The kernel's own accounts have it.
 */
#ifndef TTRACE_UNSEEN_TIME_H
#define TTRACE_UNSEEN_TIME_H

#include "cli/input/perf/samples.h"

#include <sys/resource.h>

/* All zeros is the start of a run. */
struct unseen_time {
    struct system_reading *readings; /* for each process */
    size_t count;
    uint64_t added_ns;
};

/* Where perf does not sample the kernel, adds each live process's system time since the last call.
 */
void unseen_time_poll(struct unseen_time *unseen, struct samples *samples);

/* Adds what is still missing from `usage`, which is that of the program `pid` and of the children
 * that it waited for. `is_complete` says that perf sampled to the end. It frees `unseen`. */
void unseen_time_finish(struct unseen_time *unseen, struct samples *samples, uint32_t pid,
                        const struct rusage *usage, bool is_complete);

#endif
