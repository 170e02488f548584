/* The lines that, at the end of a filter, make the functions of some advice sampled. */
#ifndef TTRACE_FILTER_LINES_H
#define TTRACE_FILTER_LINES_H

#include "cli/analysis/overhead.h"

struct filter_lines {
    const char **lines; /* interned, and safe on a terminal; the array is the caller's to free */
    size_t count;
};

struct filter_lines filter_lines_of(const struct advice *advice);

#endif
