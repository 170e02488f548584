/* How unsure a row is. Its nodes' variances add up, but not where their errors must cancel. */
#ifndef TTRACE_ROW_VARIANCE_H
#define TTRACE_ROW_VARIANCE_H

#include "cli/analysis/tree.h"

struct row_variance {
    uint64_t of[TIME_KINDS]; /* as `struct figures` has them */
};

/* What each node adds to the variance of its row, `row_of[node]`. The caller frees the array. */
struct row_variance *row_variances(const struct tree *tree, const uint32_t *row_of);

#endif
