/* A checked copy of every thread's call tree, in which open scopes have their time so far. */
#ifndef TTRACE_SNAPSHOT_H
#define TTRACE_SNAPSHOT_H

#include "common/recording/access.h"

/* A copy of a node, and what is worked out about it. A *holder* is a node with exact self time that
 * samples divide: the root, a scope or a detail. Links are indices into the snapshot's tallies. */
struct tally {
    struct recording_node node;
    recording_ref ref;
    uint32_t parent;
    uint32_t place;  /* itself, or for a WAIT its parent */
    uint32_t holder; /* itself, or the one whose time it divides */
    /* Of a holder: its own samples and those of its children. */
    double weight, squares;
    double cpu_ns, waiting_ns; /* and what they make of its time */
    uint32_t group;            /* of borrowing.h */
    uint32_t share;            /* of shares.h */
    uint32_t index;            /* in the profile, plus 1 */
    bool is_wanted;
};

static inline bool tally_is_holder(const struct tally *tally)
{
    return tally->node.kind <= RECORDING_DETAIL;
}

struct snapshot_thread {
    struct recording_thread thread;
    profile_string name;
    uint64_t end;
    uint32_t root, tally_end; /* its tallies */
    size_t first_stretch, stretch_end;
};

/* All zeros is an empty one. */
struct snapshot {
    struct snapshot_thread *threads; /* oldest first */
    struct tally *tallies;
    struct recording_stretch *stretches; /* with a tally's index as `node` */
    size_t thread_count, tally_count, stretch_count;
    size_t thread_capacity, tally_capacity, stretch_capacity;
};

void snapshot_take(struct snapshot *snapshot, struct recording_access *access);
void snapshot_free(struct snapshot *snapshot);

#endif
