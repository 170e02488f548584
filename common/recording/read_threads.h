/* Reads the threads. */
#ifndef TTRACE_READ_THREADS_H
#define TTRACE_READ_THREADS_H

#include "common/recording/wall_clock.h"

/* Adds every thread, with its nodes, their waits and stretches, and its spans. */
void recording_read_threads(struct recording_access *access, const struct wall_clock *clock);

#endif
