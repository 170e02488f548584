/* The longest calls of one name, over any number of profiles, and what they spent their time in. */
#ifndef TTRACE_SLOWEST_H
#define TTRACE_SLOWEST_H

#include "cli/analysis/tree.h"
#include "cli/arithmetic/time_map.h"

enum { SLOWEST_KEPT = 10 };

/* All strings here are interned. */
struct slow_share {
    const char *category;
    uint64_t ns;
};

#define NO_SLOW_CALL UINT32_MAX

/* Where a call is in its profile. */
struct slow_call_source {
    uint32_t process, site;
    uint32_t index; /* in slow_calls, or NO_SLOW_CALL */
    uint64_t start_ns;
};

struct slow_call {
    uint64_t start_ns; /* as --from counts */
    uint64_t duration_ns;
    const char *name, *process, *thread;
    const char *detail; /* or NULL */
    uint32_t pid, tid;
    struct slow_share *categories; /* longest first; they add up to the duration */
    size_t category_count;
    struct slow_call_source source; /* of use only until it has categories */
};

/* All zeros is empty. */
struct slowest {
    struct slow_call *calls; /* longest first */
    size_t count;
};

/* One profile as a source of slow calls. It gains rows of latencies and slow calls. */
struct slow_source {
    const struct tree *tree;
    const struct time_map *map;
};

/* Each keeps the call if it is among the longest so far. The runtime's own record of a call says
 * more than its event does, so offer those first. */
void slowest_offer_recorded(struct slowest *slowest, const struct slow_source *source,
                            uint32_t index);
void slowest_offer_event(struct slowest *slowest, const struct slow_source *source,
                         const struct profile_event *event);

/* After the last offer from a source: completes the calls that were kept from it. */
void slowest_explain(struct slowest *slowest, const struct slow_source *source);

void slowest_free(struct slowest *slowest);

#endif
