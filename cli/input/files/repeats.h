/* Finds the processes that one run holds more than once. */
#ifndef TTRACE_REPEATS_H
#define TTRACE_REPEATS_H

#include "cli/input/files/sources.h"

/* Clears `counted` for a process of which another file has a later state: a snapshot or a recording
 * beside the finished trace. Likewise in a merged trace, where another file has the same state.
 * Plain copies of a trace all count, as those of another tool's trace do. It warns of both. */
void repeats_resolve(struct sources *sources);

#endif
