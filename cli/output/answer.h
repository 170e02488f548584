/* What `report` and `callers` print. */
#ifndef TTRACE_ANSWER_H
#define TTRACE_ANSWER_H

#include "cli/analysis/imbalance.h"
#include "cli/analysis/overhead.h"
#include "cli/analysis/summary.h"
#include "cli/analysis/view.h"
#include "cli/output/filter_lines.h"
#include "cli/output/format.h"
#include "cli/output/table.h"

struct answer {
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
void answer_print(const struct answer *answer, enum format format);

/* For answer_print(). */
void answer_print_table(const struct answer *answer);

/* That table alone, for a screen: its first `shown` rows, a line for any others, and the sums. */
void answer_paint_rows(const struct answer *answer, size_t shown, table_painter *painter);

/* A sentence each, interned, on an imbalance that has a count and on advice that has scopes. */
const char *answer_imbalance_sentence(const struct imbalance *imbalance);
const char *answer_cost_sentence(const struct advice *advice);

#define ANSWER_FILTER_SENTENCE                                                                     \
    "To sample these functions instead, add these lines to the end of the filter and rebuild. An " \
    "annotation beats the filter, so remove any from them."

#endif
