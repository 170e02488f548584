/* A gzipped profile for pprof, with one sample for each stack: its self time in nanoseconds, and
 * its category as a label. */
#ifndef TTRACE_PPROF_H
#define TTRACE_PPROF_H

#include "cli/analysis/call_paths.h"
#include "cli/analysis/summary.h"

#include <stdio.h>

/* With TIME_WALL, the CPU time is a second type of sample if it is known. */
void pprof_write(FILE *stream, const struct call_paths *paths, const struct summary *summary,
                 enum time_kind time);

#endif
