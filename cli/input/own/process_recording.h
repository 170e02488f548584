/* Finds the recording of a running process from its PID, in a container too. */
#ifndef TTRACE_PROCESS_RECORDING_H
#define TTRACE_PROCESS_RECORDING_H

#include <stdbool.h>
#include <sys/types.h>

struct process_recording {
    int descriptor;      /* for the caller to close; -1 if there is none */
    const char *path;    /* interned, as the process has it */
    bool is_alive;       /* the process has not ended, traced or not */
    const char *fault;   /* interned: why its recording is out of reach; or NULL */
    const char *removed; /* interned: the path that it had, if it has none now; or NULL */
};

/* `access` is O_RDONLY or O_RDWR. A recording comes and goes with its process, so to have none is
 * no fault. */
struct process_recording process_recording_open(pid_t pid, int access);

/* The same for a command's operand. It waits a moment for a program that may be starting, and
 * exits, with the reason, unless it has found one. */
struct process_recording process_recording_require(const char *operand, int access, pid_t *pid);

/* Exits with the reasons why a process may have none. */
__attribute__((noreturn)) void process_recording_refuse(pid_t pid);

#endif
