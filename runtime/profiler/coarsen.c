#include "runtime/profiler/coarsen.h"

#include "runtime/base/mutex.h"
#include "runtime/recording/records.h"

enum { MOST_INTERVALS = 8, MOST_KEPT = 8 };

/* A stretch, and the interval in which it may be joined to others of its node. */
struct member {
    struct recording_stretch stretch;
    uint32_t interval;
};

static struct member members[COARSEN_MOST];

void coarsen_join(struct recording_stretch *sum, const struct recording_stretch *part)
{
    sum->start = smaller_of(sum->start, part->start);
    sum->end = larger_of(sum->end, part->end);
    sum->ticks += part->ticks;
    sum->samples = (uint32_t)smaller_of((uint64_t)sum->samples + part->samples, UINT32_MAX);
}

/* Whether it is an event in its own right, such as one slow request: it is long, and has no gaps.
 */
static bool stands_out(const struct recording_stretch *stretch, uint64_t least_ticks)
{
    return stretch->ticks >= least_ticks && stretch->ticks >= (stretch->end - stretch->start) / 2;
}

static size_t join_by_interval(const struct recording_stretch *stretches, size_t count,
                               const struct recording_stretch *whole, uint32_t intervals,
                               uint64_t least_ticks)
{
    uint64_t width = (whole->end - whole->start) / intervals + 1;
    size_t joined = 0;
    uint32_t kept = 0;

    for (const struct recording_stretch *stretch = stretches; stretch < stretches + count;
         stretch++) {
        uint64_t middle = stretch->start + (stretch->end - stretch->start) / 2;
        uint32_t interval = kept < MOST_KEPT && stands_out(stretch, least_ticks)
                                ? MOST_INTERVALS + kept++
                                : (uint32_t)((middle - whole->start) / width);
        size_t at = 0;

        while (at < joined &&
               (members[at].interval != interval || members[at].stretch.node != stretch->node))
            at++;
        if (at < joined)
            coarsen_join(&members[at].stretch, stretch);
        else
            members[joined++] = (struct member){*stretch, interval};
    }
    return joined;
}

/* Nodes with the same one differ least in what a report shows of them. */
static uint64_t likeness(const struct member *member)
{
    const struct recording_node *node = records_node(member->stretch.node);
    bool waits = node->kind == RECORDING_WAIT;

    return (uint64_t)(waits ? records_node(node->parent) : node)->category << 1 | waits;
}

/* Finds the two smallest that are alike, or else the two smallest. */
static void find_pair(size_t count, size_t pair[2])
{
    static uint64_t likenesses[COARSEN_MOST];
    uint64_t least_cost = UINT64_MAX;

    for (size_t at = 0; at < count; at++) {
        likenesses[at] = likeness(&members[at]);
        for (size_t other = 0; other < at; other++) {
            uint64_t cost = (members[at].stretch.ticks + members[other].stretch.ticks) >> 1 |
                            (uint64_t)(likenesses[at] != likenesses[other]) << 63;
            if (cost < least_cost) {
                least_cost = cost;
                pair[0] = other;
                pair[1] = at;
            }
        }
    }
}

/* One of the two takes all, with a chance that is its share, so no node gains on average. */
static void join_by_lot(size_t count)
{
    static uint64_t random;
    size_t pair[2] = {0, 1};

    find_pair(count, pair);

    struct recording_stretch *first = &members[pair[0]].stretch;
    const struct recording_stretch *second = &members[pair[1]].stretch;
    random += 0x9e3779b97f4a7c15ULL;
    if ((unsigned __int128)random * (first->ticks + second->ticks) >> 64 < second->ticks)
        first->node = second->node;
    coarsen_join(first, second);
    members[pair[1]] = members[count - 1];
}

size_t coarsen(struct recording_stretch *stretches, size_t count, size_t room)
{
    struct recording_stretch whole = stretches[0];
    size_t joined = count;

    ASSERT_LOCKED();
    ASSERT(count <= COARSEN_MOST);
    if (count <= room)
        return count;
    for (size_t at = 1; at < count; at++)
        coarsen_join(&whole, &stretches[at]);
    for (uint32_t intervals = MOST_INTERVALS; intervals && joined > room; intervals /= 2)
        joined = join_by_interval(stretches, count, &whole, intervals, whole.ticks / room);
    for (; joined > room; joined--)
        join_by_lot(joined);
    for (size_t at = 0; at < joined; at++)
        stretches[at] = members[at].stretch;
    return joined;
}
