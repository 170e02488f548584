/* What `latency` prints. */
#ifndef TTRACE_LATENCY_OUTPUT_H
#define TTRACE_LATENCY_OUTPUT_H

#include "cli/analysis/latency.h"
#include "cli/analysis/summary.h"
#include "cli/output/format.h"

struct latency_report {
    const struct latency_row *rows;
    size_t count;
    bool is_named; /* there is one row, whose histogram and slowest calls are wanted */
    const struct summary *summary;
};

/* CSV has the rows alone. With that and JSON, what does not fit goes to stderr. */
void latency_print(const struct latency_report *report, enum format format);

#endif
