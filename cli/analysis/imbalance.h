/* How unevenly the time is spread over the ranks of a job, or over any processes. */
#ifndef TTRACE_IMBALANCE_H
#define TTRACE_IMBALANCE_H

#include "cli/analysis/rows.h"

struct imbalance {
    size_t count;                         /* of the processes compared; 0 if there are not two */
    const struct row *longest, *shortest; /* in the list */
    double mean_ns;
    bool of_ranks; /* a process with no rank, such as a launcher, is left out */
};

/* `processes` are the sorted rows of a view by process. */
struct imbalance imbalance_of(const struct row_list *processes);

bool imbalance_covers(const struct imbalance *imbalance, const struct row *row);

#endif
