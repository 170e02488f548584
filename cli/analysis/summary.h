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
    uint64_t unusable_events; /* those of the lost scopes that are from other tools' traces */
    uint64_t overlaps;
    bool is_window;         /* as a tree has it */
    const char *program;    /* interned; NULL if the processes differ in name */
    const char *incomplete; /* interned: "NAME (PID)" of the first that runs or died */
};

void summary_add(struct summary *summary, const struct tree *tree);

bool summary_complete(const struct summary *summary);
uint64_t summary_lost_events(const struct summary *summary);

#endif
