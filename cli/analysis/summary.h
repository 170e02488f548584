/* What holds for the input as a whole, whichever the view. */
#ifndef TTRACE_SUMMARY_H
#define TTRACE_SUMMARY_H

#include "cli/analysis/tree.h"

/* All zeros is empty. */
struct summary {
    uint64_t traced_ns;
    uint64_t left_out_ns; /* by --ignore and --under */
    uint64_t thread_ns;   /* those two, and the untraced rest */
    uint64_t process_count, thread_count;
    uint64_t running_count; /* processes that still run */
    uint64_t died_count;    /* processes that ended with no chance to finish their trace */
    uint64_t lost[PROFILE_LOSS_KINDS];
    uint64_t overlaps;
    const char *program;    /* interned; NULL if the processes differ in name */
    const char *incomplete; /* interned: "NAME (PID)" of the first that runs or died */
};

void summary_add(struct summary *summary, const struct tree *tree);

bool summary_complete(const struct summary *summary);
uint64_t summary_lost_events(const struct summary *summary);

/* A word for a kind of loss, as the JSON has it. */
const char *summary_loss_name(enum profile_loss loss);

/* What a reader has to be told: a sentence each on incomplete traces, losses and overlaps. The
 * sentences are interned, and hold users' text that is not escaped. */
struct warnings {
    const char *sentences[PROFILE_LOSS_KINDS + 3];
    size_t count;
};

struct warnings summary_warnings(const struct summary *summary);

#endif
