#include "runtime/sampling/lull.h"

#include "common/recording/recording.h"

enum {
    SHORTEST_CYCLE_NS = 50000000, /* below it, threads are too few for a lull to be worth a delay */
    LOOKS_PER_CYCLE = 3,          /* the kernel goes through every thread for each */
    TOLERATED_PART = 100,         /* of one processor */
};

void lull_note_work(struct lull *lull, uint64_t cpu_ns)
{
    lull->explained_ns += cpu_ns;
}

bool lull_wants_look(const struct lull *lull, uint64_t now_ns, uint64_t cycle_ns)
{
    return cycle_ns >= SHORTEST_CYCLE_NS &&
           recording_elapsed(lull->looked_at_ns, now_ns) >= cycle_ns / LOOKS_PER_CYCLE;
}

void lull_look(struct lull *lull, uint64_t now_ns, uint64_t cpu_ns)
{
    uint64_t tolerated_ns = recording_elapsed(lull->looked_at_ns, now_ns) / TOLERATED_PART;
    bool is_quiet = cpu_ns && lull->looked_at_ns &&
                    recording_elapsed(lull->explained_ns, cpu_ns) < tolerated_ns;

    *lull = (struct lull){now_ns, cpu_ns, is_quiet ? lull->quiet_looks + 1 : 0};
}

/* A whole cycle comes first, to find whoever has worked. */
bool lull_lasts(const struct lull *lull, uint64_t cycle_ns)
{
    return cycle_ns >= SHORTEST_CYCLE_NS && lull->quiet_looks >= LOOKS_PER_CYCLE;
}
