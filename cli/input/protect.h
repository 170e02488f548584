/* Keeps an output from taking the place of a trace. */
#ifndef TTRACE_PROTECT_H
#define TTRACE_PROTECT_H

#include <stdbool.h>

/* Exits if the file that -o names holds a trace or a recording. An earlier merge is let go if
 * `is_merge`; it returns whether the file is one. */
bool protect_traces(const char *output, bool is_merge);

#endif
