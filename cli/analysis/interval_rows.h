/* The rows of --by interval: how a run is divided, and what the parts are called. */
#ifndef TTRACE_INTERVAL_ROWS_H
#define TTRACE_INTERVAL_ROWS_H

#include "cli/analysis/rows.h"

/* Equal intervals over what the tree shows. A short last one would pass for a lull, so their length
 * is a round number only where that comes out even. `step_ns` sets it instead, unless that is 0. */
struct intervals interval_rows_divide(const struct tree *tree, uint64_t step_ns);

/* Finds or adds a row for each, whose index is the interval's. `rows` has no others. */
void interval_rows_find(struct rows *rows, const struct intervals *intervals);

/* "1.5s to 2s", as --from and --until take them, to three digits of the length; interned. */
const char *period_name(struct period period);

#endif
