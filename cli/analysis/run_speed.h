/* Judges rows with the speed of each run taken out.
 *
 * On a shared machine a whole run is often a fifth slower than the next, which hides a small row's
 * growth. But the rows of one run are slow together. So each row is measured against those other
 * rows that did not change, and what they have in common cancels. */
#ifndef TTRACE_RUN_SPEED_H
#define TTRACE_RUN_SPEED_H

#include <stddef.h>

struct relative_change {
    double ratio;   /* of NEW to BASE, had both run at one speed */
    double p_value; /* NaN where this test has nothing to say */
};

/* `times` has a line for each row: its time in each of BASE's runs, then in each of NEW's. A side
 * has at least two. Returns a change for each row; the caller frees them. */
struct relative_change *relative_changes(const double *times, size_t row_count, size_t base_runs,
                                         size_t new_runs);

#endif
