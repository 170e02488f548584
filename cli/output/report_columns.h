/* The columns of `report`, `callers` and `top`, in every format. */
#ifndef TTRACE_REPORT_COLUMNS_H
#define TTRACE_REPORT_COLUMNS_H

#include "cli/analysis/view.h"
#include "cli/output/columns.h"

enum report_column {
    REPORT_NAME,
    REPORT_CATEGORY,
    REPORT_FILE,
    REPORT_LINE,
    REPORT_CALLS,
    REPORT_SELF,
    REPORT_TOTAL,
    REPORT_ESTIMATED,
    REPORT_HOST,
    REPORT_RANK,
    REPORT_SCOPE,
    REPORT_DETAIL,
    REPORT_CPU,
    REPORT_MARGIN,
    REPORT_START,
    REPORT_END,
    REPORT_SHARE,
    REPORT_WAITING,
    REPORT_BAR,
    REPORT_OF_MEAN,
    REPORT_PARTS,
    REPORT_PLACE,
};

struct columns report_columns(enum view_by by, enum time_kind time);

/* Sets what follows from the row alone. */
void report_values(struct value values[MOST_COLUMNS], const struct row *row, enum view_by by,
                   enum time_kind time);

/* The CPU part of that time; PROFILE_UNKNOWN if it is not known. */
static inline uint64_t cpu_part_ns(const struct figures *figures, enum time_kind time)
{
    return time == TIME_WAIT ? 0 : figures->cpu_ns;
}

#endif
