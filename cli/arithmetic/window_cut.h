/* Cuts a profile down to a window. */
#ifndef TTRACE_WINDOW_CUT_H
#define TTRACE_WINDOW_CUT_H

#include "cli/arithmetic/time_map.h"

/* Leaves the profile, of which the map was made, with what lies in the map's window: the figures
 * and waits of its nodes as time_shares.h has them, its threads' lifetimes, and its
 * timeline as trim.h leaves it. Nodes keep their places, so some are left with no time and no
 * calls. A thread that did not live in the window counts as none. Spans, latencies and losses have
 * no times, and stay whole. */
void window_cut(struct profile *profile, const struct time_map *map);

#endif
