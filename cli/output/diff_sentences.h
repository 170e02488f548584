/* What `diff` says in words. The sentences are interned. */
#ifndef TTRACE_DIFF_SENTENCES_H
#define TTRACE_DIFF_SENTENCES_H

#include "cli/analysis/comparison.h"
#include "cli/analysis/summary.h"
#include "cli/output/format.h"

struct gate {
    bool is_set;
    double percent;
};

struct diff {
    struct comparison comparison;
    /* Where threads wait much and --time was not given, the same rows in the time that the first
     * hides: CPU time beside a gate that passes on wall time, or waiting beside a table's CPU time.
     * Otherwise it has no changes. */
    struct comparison hidden;
    const struct summary *summaries; /* of each side */
    struct gate gate;
};

/* What grew most beyond noise, or that nothing did. */
const char *diff_headline(const struct comparison *comparison);

/* Such as "2.5%": the gate sees any time as a share of all of BASE. Empty if BASE has no time. */
const char *diff_share_of_base(const struct comparison *comparison, double ns);

/* Says the warnings and the gate's verdict. */
void diff_say_notes(const struct diff *diff, enum format format);

#endif
