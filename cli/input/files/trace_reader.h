/* Reads a Chrome trace, gzipped or not: from its `ttrace` key if it has one, else from its events.
 */
#ifndef TTRACE_TRACE_READER_H
#define TTRACE_TRACE_READER_H

#include "cli/input/base/input_error.h"
#include "cli/input/own/trace_tables.h"

/* Fills an empty profile, and closes the descriptor. `name` is for a process that has none. After a
 * failure the profile is only fit to be freed. */
bool trace_read(int descriptor, const char *name, enum read_extent extent, struct profile *profile,
                struct input_error *error);

#endif
