/* Which traces make up one of several repeated runs. */
#ifndef TTRACE_RUNS_H
#define TTRACE_RUNS_H

#include "cli/input/files/sources.h"

/* Gives each source its run, as input_origin describes it, and sorts them by that. A merged trace
 * that only repeats the runs beside it is dropped. Any other trace beside them makes their folder
 * one run, or is refused, as `purpose` says. */
void runs_assign(struct sources *sources, enum input_purpose purpose);

#endif
