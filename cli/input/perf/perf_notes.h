/* Says on stderr what is missing from perf's samples, and how to get it. */
#ifndef TTRACE_PERF_NOTES_H
#define TTRACE_PERF_NOTES_H

#include "cli/input/perf/samples.h"

/* `sourceless` has for each binary the samples that were in, or in a library below, its code with
 * no debug information. */
void perf_notes_print(const struct samples *samples, const uint64_t *sourceless);

#endif
