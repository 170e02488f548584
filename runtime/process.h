/* The runtime's life in a process: its start, forks, and the trace at exit. */
#ifndef TTRACE_PROCESS_H
#define TTRACE_PROCESS_H

#include <stdbool.h>

/* Starts the runtime if this is the first call, and tells whether tracing is on. Takes the lock. */
bool process_start(void);

#endif
