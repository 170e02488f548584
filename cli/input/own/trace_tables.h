/* Reads the `ttrace` key of a trace, as common/trace/trace_format.h lays it out. */
#ifndef TTRACE_TRACE_TABLES_H
#define TTRACE_TRACE_TABLES_H

#include "cli/input/json/json_reader.h"
#include "common/profile/profile.h"

/* Reads the inside of that object into an empty profile, which is not yet checked for sense. With
 * `processes_only` it stops after those. Returns false after a failure, and with no failure if the
 * object has nothing that a trace has. */
bool trace_tables_read(struct json_reader *reader, struct profile *profile, bool processes_only);

#endif
