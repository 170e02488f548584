/* Reads the histograms and the slowest calls of a recording. */
#ifndef TTRACE_READ_LATENCY_H
#define TTRACE_READ_LATENCY_H

#include "common/recording/wall_clock.h"

void recording_read_latencies(struct recording_access *access, const struct wall_clock *clock);

#endif
