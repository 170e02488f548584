/* What `report` and `callers` print. */
#ifndef TTRACE_REPORT_H
#define TTRACE_REPORT_H

#include "cli/analysis/imbalance.h"
#include "cli/analysis/overhead.h"
#include "cli/analysis/summary.h"
#include "cli/analysis/view.h"
#include "cli/output/filter_lines.h"
#include "cli/output/format.h"
#include "cli/output/table.h"

struct report {
    enum view_by by;
    struct row_list list;
    const struct summary *summary;
    size_t run_count;
    const char *subject;       /* whose callers the rows are; NULL in a report */
    enum view_by subject_kind; /* VIEW_CATEGORY or VIEW_FUNCTION */
    struct imbalance imbalance;
    struct advice advice;
    struct filter_lines filter; /* that follow the advice */
};

/* With CSV, what does not fit into rows goes to stderr. */
void report_print(const struct report *report, enum format format);

/* For report_print(). */
void report_print_table(const struct report *report);

/* That table alone, for a screen: its first `shown` rows, a line for any others, and the sums. */
void report_paint_rows(const struct report *report, size_t shown, table_painter *painter);

/* A sentence each, interned, on an imbalance that has a count and on advice that has scopes. */
const char *report_imbalance_sentence(const struct imbalance *imbalance);
const char *report_cost_sentence(const struct advice *advice);

#define REPORT_FILTER_SENTENCE                                                                     \
    "To sample these functions instead, add these lines to the end of the filter and rebuild. An " \
    "annotation beats the filter, so remove any from them."

#endif
