/* One view of both sides of a comparison: each row's self time in each run, and under each caller.
 */
#ifndef TTRACE_RUN_TIMES_H
#define TTRACE_RUN_TIMES_H

#include "cli/analysis/view.h"

enum side { SIDE_BASE, SIDE_NEW, SIDES };

/* One row's self time under one caller, summed over each side's runs. */
struct caller_time {
    uint32_t row;
    enum view_by caller_kind; /* VIEW_CATEGORY or VIEW_FUNCTION; each kind covers all the time */
    const char *caller;
    struct figures figures[SIDES];
};

/* Set `view.by`, to other than VIEW_DEFAULT, and `view.across_runs`, and zero the rest. */
struct run_times {
    struct view view;
    struct run *runs[SIDES];
    size_t run_counts[SIDES];
    struct key_set caller_keys;
    struct caller_time *callers;
};

void run_times_add(struct run_times *times, enum side side, const struct tree *tree);

static inline size_t run_times_row_count(const struct run_times *times)
{
    return key_set_count(&times->view.rows.keys);
}

uint64_t run_times_self_ns(const struct run_times *times, enum side side, size_t run, uint32_t row,
                           enum time_kind time);

/* The sum over a side's runs. */
uint64_t run_times_side_ns(const struct run_times *times, enum side side, uint32_t row,
                           enum time_kind time);

/* Call after the last profile. A function or a file that only BASE has, and one of the same name
 * that only NEW has, were built in another folder or moved: the later row takes the time of both.
 */
void run_times_join_moved(struct run_times *times);

void run_times_free(struct run_times *times);

#endif
