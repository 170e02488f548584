/* Reads the timeline. */
#ifndef TTRACE_READ_TIMELINE_H
#define TTRACE_READ_TIMELINE_H

#include "common/recording/wall_clock.h"

/* Adds the process's duration and final granularity, and if asked its events. */
void recording_read_timeline(struct recording_access *access, const struct wall_clock *clock);

#endif
