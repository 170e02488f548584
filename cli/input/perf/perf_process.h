/* A `perf record` that samples a process which is about to start, and writes to a pipe. */
#ifndef TTRACE_PERF_PROCESS_H
#define TTRACE_PERF_PROCESS_H

#include "cli/base/child.h"

struct perf_process {
    pid_t pid;
    int records; /* what it writes */
    int control; /* takes its commands, and gives a few bytes for each that it has followed */
    int errors;  /* a file with what it printed */
};

/* Returns once perf is sampling the held child. If it cannot, says why and returns false. */
bool perf_process_start(struct perf_process *perf, struct child *child, unsigned rate);

/* Asks it to write what it has. */
void perf_process_flush(const struct perf_process *perf);

/* Asks it to write what it has, and to end. */
void perf_process_stop(const struct perf_process *perf);

/* Waits for its end. If it failed, says how and returns false. */
bool perf_process_finish(struct perf_process *perf);

#endif
