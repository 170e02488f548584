/* Records as lines of CSV, on stdout. */
#ifndef TTRACE_CSV_H
#define TTRACE_CSV_H

#include "cli/output/record.h"

void csv_print_keys(const struct record *record);

/* Text is escaped as for a terminal, and gets a ' before it if a spreadsheet would run it. */
void csv_print_values(const struct record *record);

#endif
