/* What `report`, `callers` and `top` show: the rows of a view in one kind of time, and what is said
 * of them. */
#ifndef TTRACE_REPORT_H
#define TTRACE_REPORT_H

#include "cli/analysis/imbalance.h"
#include "cli/analysis/overhead.h"
#include "cli/analysis/time_choice.h"
#include "cli/output/filter_lines.h"
#include "cli/output/format.h"

struct report {
    enum view_by by;
    const struct summary *summary;
    struct row_list list;
    /* The same rows by their waiting, where the list leads with CPU time unasked; else empty. */
    struct row_list waiting;
    const char *fault; /* as time_fault() has it; then there are no rows */
    struct imbalance imbalance;

    /* The rest is the caller's to set, or to leave zero. */
    size_t run_count;
    struct subject {
        const char *name;   /* whose time the rows divide, as it was typed; NULL in a report */
        const char *phrase; /* such as "the function parse" */
        enum view_by kind;  /* VIEW_CATEGORY or VIEW_FUNCTION */
    } subject;
    struct advice advice;
    struct filter_lines filter; /* that follow the advice */
};

/* It points into `summary`. */
struct report report_of(const struct rows *rows, enum view_by by, const struct summary *summary,
                        struct time_choice choice, enum format format);
void report_free(struct report *report);

/* A sentence each, interned, on an imbalance that has a count and on advice that has scopes. */
const char *report_imbalance_sentence(const struct report *report);
const char *report_cost_sentence(const struct advice *advice);

/* Says the advice, if there is any, and its lines for the filter. */
void report_say_advice(const struct report *report, enum format format);

#endif
