/* Keeps an output from taking the place of a trace. */
#ifndef TTRACE_PROTECT_H
#define TTRACE_PROTECT_H

#include <stdbool.h>

/* Exits if the file that -o names holds a trace or a recording. With `is_merge` it may hold an
 * earlier merge. */
void protect_traces(const char *output, bool is_merge);

#endif
