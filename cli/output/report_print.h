/* Prints a report in the format that was asked for. */
#ifndef TTRACE_REPORT_PRINT_H
#define TTRACE_REPORT_PRINT_H

#include "cli/output/report.h"

/* With CSV, what does not fit into rows goes to stderr. Exits if the report has a fault. */
void report_print(const struct report *report, enum format format);

#endif
