/* How unevenly the time is spread over threads, over the ranks of a job, or over any processes. */
#ifndef TTRACE_IMBALANCE_H
#define TTRACE_IMBALANCE_H

#include "cli/analysis/view.h"

struct imbalance {
    uint64_t count; /* of the threads or processes compared; 0 if there are not two */
    const struct row *longest, *shortest; /* in the list */
    uint64_t longest_ns, shortest_ns;
    double mean_ns;
    enum time_kind time;
    bool of_threads; /* time whose thread is not known is left out */
    bool of_ranks;   /* a process with no rank, such as a launcher, is left out */
    /* Time in the OpenMP library is left out: its barriers make all threads take equally long. */
    bool without_openmp;
};

/* Has no count unless `by` is VIEW_THREAD or VIEW_PROCESS. */
struct imbalance imbalance_of(const struct row_list *list, enum view_by by);

/* A row's time over the mean; NaN if it is not compared. Threads that share a row share its time.
 */
double imbalance_ratio(const struct imbalance *imbalance, const struct row *row);

#endif
