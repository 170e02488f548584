/* What a summary says about how far its figures can be trusted. */
#ifndef TTRACE_WARNINGS_H
#define TTRACE_WARNINGS_H

#include "cli/analysis/summary.h"

/* A word for a kind of loss, as the JSON has it. */
const char *warnings_loss_name(enum profile_loss loss);

/* What a reader has to be told: a sentence each on incomplete traces, losses and overlaps. The
 * sentences are interned, and hold users' text that is not escaped. */
struct warnings {
    const char *sentences[PROFILE_LOSS_KINDS + 3];
    size_t count;
};

struct warnings warnings_of(const struct summary *summary);

/* Says them on stderr. */
void warnings_print(const struct summary *summary);

#endif
