/* From the JSON of a Chrome trace's events to slices on tracks. */
#ifndef TTRACE_CHROME_READER_H
#define TTRACE_CHROME_READER_H

#include "cli/input/chrome/chrome_events.h"
#include "cli/input/json/json_reader.h"

/* Reads the rest of an array of events, and pairs them. If the file is not yet known to be a trace,
 * its first event decides; with `first_only`, reading stops there. */
bool chrome_events_read(struct json_reader *reader, struct chrome_events *events, bool first_only);

#endif
