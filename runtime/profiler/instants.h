/* Counters' values and marks: the events that have no length.
 *
 * At its cap, the timeline drops its shortest events. So each of these is given a length to be kept
 * by, and a flood of them is thinned out evenly before any long scope goes. */
#ifndef TTRACE_INSTANTS_H
#define TTRACE_INSTANTS_H

#include "runtime/profiler/profiler.h"

void instants_add_counter(struct profiler *profiler, uint32_t site, double value);

/* The text goes on the timeline itself, so marks that all differ use up no names. */
void instants_add_mark(struct profiler *profiler, const char *text);

#endif
