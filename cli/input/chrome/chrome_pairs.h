/* Makes slices of the events that begin and end them. */
#ifndef TTRACE_CHROME_PAIRS_H
#define TTRACE_CHROME_PAIRS_H

#include "cli/input/chrome/chrome_events.h"

/* Turns the edges into slices. One that never ends is CHROME_UNFINISHED; such a span is dropped. */
void chrome_pair_edges(struct chrome_events *events);

#endif
