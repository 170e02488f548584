/* Folded stacks, as flame graph tools read them: "outer;inner SELF_NS" on each line. */
#ifndef TTRACE_FOLDED_H
#define TTRACE_FOLDED_H

#include "cli/analysis/call_paths.h"

#include <stdio.h>

void folded_write(FILE *stream, const struct call_paths *paths, enum time_kind time);

#endif
