/* A report, or a list of callers, for people to read: a title, the rows, and notes. */
#ifndef TTRACE_REPORT_TABLE_H
#define TTRACE_REPORT_TABLE_H

#include "cli/output/report.h"

void report_print_table(const struct report *report);

/* What the rows hold: "Self time", "CPU time" or "Waiting". */
const char *report_heading(const struct report *report);

/* Whether any of the first `count` rows is marked with a "~". */
bool report_has_estimates(const struct report *report, size_t count);

#endif
