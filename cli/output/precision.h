/* Whether rows had enough samples to be believed. */
#ifndef TTRACE_PRECISION_H
#define TTRACE_PRECISION_H

#include "cli/analysis/summary.h"
#include "cli/analysis/view.h"

struct precision {
    enum {
        PRECISION_GOOD,
        PRECISION_ROUGH, /* a leading row's margin is over a tenth of it */
        PRECISION_NONE,  /* so few samples that the rows' shares would mislead */
    } grade;
    const char *sentence; /* says so, and what would help; interned, and NULL if it is good */
};

struct precision precision_of(const struct row_list *list, enum view_by by,
                              const struct summary *summary);

#endif
