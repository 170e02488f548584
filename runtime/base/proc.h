/* Reading the kernel's files in /proc. A function fails in silence where there is none. */
#ifndef TTRACE_PROC_H
#define TTRACE_PROC_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Opens a file of one of this process's threads, such as "comm". */
int proc_open_thread(uint32_t tid, const char *name);

/* Reads the start of one as a string. Returns its length, or a negative errno value. */
long proc_read_thread(uint32_t tid, const char *name, char *text, size_t size);

/* Where a field starts in the text of a `stat` file, numbered as in proc(5) and above 2; or NULL.
 */
const char *proc_stat_field(const char *text, int field);

/* A numeric one of a process; 0 is this one. */
bool proc_stat_number(uint32_t pid, int field, uint64_t *value);

enum {
    PROC_STATE = 3,
    PROC_THREADS = 20,
    PROC_START_TIME = 22,
    PROC_MEMORY = 23,
    PROC_EXIT_CODE = 52,
};

/* How long a thread has been ready with no processor, from the text of its `schedstat`; or 0. */
uint64_t proc_ready_ns(const char *text);

/* From the text of a thread's `sched`. Each is 0 if that does not have it. */
struct proc_switches {
    uint64_t latest_ns; /* when it got or lost a processor, by that processor's own clock */
    uint64_t sleeps;    /* in all its life */
};

struct proc_switches proc_switches(const char *text);

#endif
