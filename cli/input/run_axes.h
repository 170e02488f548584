/* The time axis of each run, which must be known before its first trace is visited. */
#ifndef TTRACE_RUN_AXES_H
#define TTRACE_RUN_AXES_H

#include "cli/arithmetic/axis.h"
#include "cli/arithmetic/since.h"
#include "cli/input/files/sources.h"

struct run_axes {
    struct axis *axes;   /* for each run; the caller frees them */
    struct period shown; /* the shortest period that holds the window of every run */
};

/* `since` may be NULL. A source whose start does not tell its processes is read for that. If it
 * cannot be read again, or is the only one, it then has its profile `held`. Exits on bad input, and
 * if no run has any time in the window. */
struct run_axes run_axes_find(struct sources *sources, const struct since *since,
                              const struct window *window);

#endif
