/* Writes a profile as a trace, for the runtime and the command alike. It keeps to the same limits
 * on memory and libc as profile.h, and needs less than 8 KB of stack. */
#ifndef TTRACE_TRACE_WRITER_H
#define TTRACE_TRACE_WRITER_H

#include "common/trace/trace_format.h"

/* Returns 0, ENOMEM, or the sink's first error. It sorts the profile's events, and drops
 * those that repeat. */
int trace_write(struct profile *profile, trace_sink *sink, void *context);

/* The same, for a trace that says that `ttrace merge` wrote it. */
int trace_write_merged(struct profile *profile, trace_sink *sink, void *context);

#endif
