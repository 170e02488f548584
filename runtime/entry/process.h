/* The runtime's life in a process: its start, forks, and the trace at exit. */
#ifndef TTRACE_PROCESS_H
#define TTRACE_PROCESS_H

#include <stdbool.h>

/* Starts the runtime if this is the first call, and tells whether tracing is on. Takes the lock. */
bool process_start(void);

/* After a call that may have made a child, in which no fork handler has run. */
void process_notice_child(void);

/* Before _exit(): marks the recording as finished. Async-signal-safe. */
void process_leave_at_once(void);

#endif
