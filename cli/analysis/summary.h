/* What holds for the input as a whole, whichever the view. */
#ifndef TTRACE_SUMMARY_H
#define TTRACE_SUMMARY_H

#include "cli/analysis/tree.h"
#include "cli/arithmetic/blur.h"
#include "cli/base/key_set.h"

/* How much of that time got no samples. CPU time and waiting have theirs in proportion. */
uint64_t unsampled_part_ns(const struct figures *figures, enum time_kind time);

/* All zeros is empty. The strings are interned. */
struct summary {
    struct figures traced;
    struct figures left_out;           /* by --ignore, --under and --thread */
    struct figures untraced;           /* of the threads that are not left out */
    struct figures threads;            /* the lifetimes of all */
    uint64_t unsampled_ns[TIME_KINDS]; /* the sum of each node's unsampled_part_ns() */
    uint64_t process_count, thread_count;
    uint64_t foreign_count; /* processes from other tools' Chrome traces */
    uint64_t perf_count;    /* processes that perf sampled, which have CPU time alone */
    uint64_t running_count; /* processes that still run */
    uint64_t died_count;    /* processes that ended with no chance to finish their trace */
    uint64_t lost[PROFILE_LOSS_KINDS];
    uint64_t unusable_events; /* those of the lost scopes that are from other tools' traces */
    uint64_t overlaps;
    uint32_t blind_spots; /* of any process */
    bool is_window;       /* as a tree has it */
    struct period cut;    /* what --from and --until left; empty without them */
    /* How well the trace knows what was in that, and in the intervals of --by interval. */
    struct blur window_blur, interval_blur;
    bool has_sampled_code;       /* which may have run between two samples */
    bool has_spans;              /* that have finished */
    bool was_paused;             /* any process, for any part of its run */
    bool has_calls;              /* of timed scopes, however short */
    const char *program;         /* NULL if the processes differ in name */
    const char *incomplete;      /* "NAME (PID)" of the first that runs or died */
    const char *died;            /* of the first that died */
    const char *without_cpu;     /* of the first with traced time whose CPU part is unknown */
    bool without_cpu_is_foreign; /* that one is from another tool */
    /* The literal names in the programs' filters, and those of them that matched in any. */
    struct key_set filter_names, matched_names;
};

void summary_add(struct summary *summary, const struct tree *tree);
void summary_free(struct summary *summary);

bool summary_complete(const struct summary *summary);
uint64_t summary_lost_events(const struct summary *summary);

static inline bool summary_is_from_perf(const struct summary *summary)
{
    return summary->perf_count && summary->perf_count == summary->process_count;
}

#endif
