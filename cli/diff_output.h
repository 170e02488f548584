/* What `diff` prints. */
#ifndef TTRACE_DIFF_OUTPUT_H
#define TTRACE_DIFF_OUTPUT_H

#include "cli/comparison.h"
#include "cli/format.h"
#include "cli/summary.h"

struct gate {
    bool is_set;
    double percent;
};

/* With JSON and CSV, the gate's verdict and any warnings go to stderr as well. */
void diff_print(const struct comparison *comparison, const struct summary summaries[SIDES],
                const struct gate *gate, enum format format);

#endif
