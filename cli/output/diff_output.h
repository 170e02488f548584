/* What `diff` prints. */
#ifndef TTRACE_DIFF_OUTPUT_H
#define TTRACE_DIFF_OUTPUT_H

#include "cli/output/diff_sentences.h"

/* With JSON and CSV, the gate's verdict and any warnings go to stderr as well. */
void diff_print(const struct diff *diff, enum format format);

#endif
