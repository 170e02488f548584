/* What `diff` prints. */
#ifndef TTRACE_DIFF_OUTPUT_H
#define TTRACE_DIFF_OUTPUT_H

#include "cli/analysis/comparison.h"
#include "cli/analysis/summary.h"
#include "cli/output/format.h"

struct gate {
    bool is_set;
    double percent;
};

/* With JSON and CSV, the gate's verdict and any warnings go to stderr as well. */
void diff_print(const struct comparison *comparison, const struct summary summaries[SIDES],
                const struct gate *gate, enum format format);

#endif
