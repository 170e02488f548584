/* Turns the events of another tool's trace into a profile. */
#ifndef TTRACE_CHROME_PROFILE_H
#define TTRACE_CHROME_PROFILE_H

#include "cli/input/base/input_error.h"
#include "cli/input/chrome/chrome_events.h"

/* Fills an empty profile, and uses up the events. A process with no name gets `default_name`. */
bool chrome_profile(struct chrome_events *events, const char *default_name, bool with_events,
                    struct profile *profile, struct input_error *error);

#endif
