/* Reads the `ttrace` key of a trace, as common/trace/trace_format.h lays it out. */
#ifndef TTRACE_TRACE_TABLES_H
#define TTRACE_TRACE_TABLES_H

#include "cli/input/json/json_reader.h"
#include "common/profile/profile.h"

enum read_extent {
    READ_IDENTITY, /* the processes, and perhaps more */
    READ_PROFILE,
    READ_TIMELINE, /* the profile with its events and stretches */
};

/* Reads the inside of that object into an empty profile, which is not yet checked for sense.
 * `has_events` tells whether there was a table of them; format 1 has none. Returns false after a
 * failure, and with no failure if the object has nothing that a trace has. */
bool trace_tables_read(struct json_reader *reader, enum read_extent extent, struct profile *profile,
                       bool *has_events);

#endif
