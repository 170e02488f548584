/* Shortens the timelines of a profile's processes. */
#ifndef TTRACE_TRIM_H
#define TTRACE_TRIM_H

#include "cli/arithmetic/axis.h"

/* `kept` has a period of each process's own time. The process then starts and ends with that, and
 * its stretches, events, slow calls and the lives of its threads are cut to it and counted from its
 * new start. No node's figures change. */
void trim_timelines(struct profile *profile, const struct period *kept);

#endif
