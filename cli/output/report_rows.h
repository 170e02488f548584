/* The rows of a report as a table, on stdout or on a screen. */
#ifndef TTRACE_REPORT_ROWS_H
#define TTRACE_REPORT_ROWS_H

#include "cli/output/report.h"
#include "cli/output/table.h"

/* Beside its rows a table has at most this many lines: the titles, one for the rows that are not
 * shown, and in the report's own list the sums of traced, left out and untraced time. */
enum { REPORT_WAITING_EXTRA_LINES = 2, REPORT_LIST_EXTRA_LINES = 5 };

/* How many rows of the report's `list` or `waiting` are worth a line. */
size_t report_rows_count(const struct report *report, const struct row_list *list);

/* Prints the first `shown` of them, or the last intervals. A painter, unless it is NULL, starts at
 * `first_line`. Returns the number of lines. */
size_t report_rows_print(const struct report *report, const struct row_list *list, size_t shown,
                         table_painter *painter, size_t first_line);

/* How much of the time is waiting, and in what; interned. */
const char *report_waiting_sentence(const struct report *report);

#endif
