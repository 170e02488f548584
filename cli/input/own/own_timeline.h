/* Reads the timeline of a trace in format 1, which has it only among the events for viewers. */
#ifndef TTRACE_OWN_TIMELINE_H
#define TTRACE_OWN_TIMELINE_H

#include "cli/input/chrome/chrome_events.h"

/* Adds the scopes and spans among `events` to the checked profile that the same trace holds. An
 * event says only the name of its site, so it gets the first site of that name. */
void own_timeline_add(struct profile *profile, const struct chrome_events *events);

#endif
