/* Two profiles of one process share no indices, so their threads and call paths are matched by
 * name. The time of a *family*, a scope with its details and its sampled functions, only grows,
 * but may have moved between its members. */
#include "cli/arithmetic/subtract.h"

#include "cli/arithmetic/counterparts.h"
#include "cli/base/allocate.h"

#include <stdlib.h>

/* The runtime measures its clock's rate anew during its first seconds, which moves all earlier
 * times a little. A family that was not called and gained no more than this has not run. */
enum { DRIFT_NS = 2000 };

const struct profile_process *subtract_find_process(const struct profile *profile,
                                                    const struct profile_process *process)
{
    for (size_t index = 0; process->id && index < profile->process_count; index++)
        if (profile->processes[index].id == process->id)
            return &profile->processes[index];
    return NULL;
}

static uint64_t less(uint64_t from, uint64_t amount)
{
    return from > amount ? from - amount : 0;
}

/* Some nodes whose figures are to add up to `later - earlier`, though they come to `claimed`. */
struct pool {
    uint64_t later, earlier, claimed;
    uint64_t claimed_so_far, granted_so_far;
};

/* The next member's share. Rounding the running sum makes the shares add up exactly. */
static uint64_t grant(struct pool *pool, uint64_t claim)
{
    if (!claim)
        return 0;
    uint64_t before = pool->granted_so_far;
    pool->claimed_so_far += claim;
    pool->granted_so_far = (uint64_t)((unsigned __int128)less(pool->later, pool->earlier) *
                                      pool->claimed_so_far / pool->claimed);
    return pool->granted_so_far - before;
}

/* The index of a family is that of its scope. What is sampled outside any scope is one more family
 * for each thread, numbered on from the nodes. */
static size_t family_of(const struct profile *profile, uint32_t node, uint32_t thread)
{
    while (node != PROFILE_NO_PARENT && profile->nodes[node].kind != PROFILE_SCOPE)
        node = profile->nodes[node].parent;
    return node != PROFILE_NO_PARENT ? node : profile->node_count + thread;
}

/* The family in `later` of a node of `earlier`, which may have no counterpart itself. */
static size_t later_family(const struct counterparts *match, uint32_t node)
{
    size_t family = family_of(match->earlier, node, 0);
    uint32_t thread = match->map.threads[match->earlier->nodes[node].thread];

    if (thread == NO_COUNTERPART)
        return NO_COUNTERPART;
    return family < match->earlier->node_count ? match->map.nodes[family]
                                               : match->later->node_count + thread;
}

typedef uint64_t *node_figure(struct profile_node *node);

static uint64_t *self_time(struct profile_node *node)
{
    return &node->figures.self_ns;
}

static uint64_t *calls(struct profile_node *node)
{
    return node->kind == PROFILE_SAMPLED ? NULL : &node->figures.calls;
}

static struct pool *family_pool(struct pool *pools, const struct profile *later, uint32_t node)
{
    return &pools[family_of(later, node, later->nodes[node].thread)];
}

/* Leaves each node with its claim, and returns the families' pools, which the caller frees. */
static struct pool *subtract_each(const struct counterparts *match, node_figure *figure_of)
{
    struct profile *later = match->later;
    struct pool *pools = allocate(later->node_count + later->thread_count, sizeof *pools);
    uint64_t *figure;

    for (uint32_t node = 0; node < later->node_count; node++)
        if ((figure = figure_of(&later->nodes[node])))
            family_pool(pools, later, node)->later += *figure;

    for (uint32_t node = 0; node < match->earlier->node_count; node++) {
        const uint64_t *before = figure_of(&match->earlier->nodes[node]);
        size_t family = later_family(match, node);
        if (!before || family == NO_COUNTERPART)
            continue;
        pools[family].earlier += *before;
        if (match->map.nodes[node] != NO_COUNTERPART &&
            (figure = figure_of(&later->nodes[match->map.nodes[node]])))
            *figure = less(*figure, *before);
    }
    return pools;
}

static void settle_claims(struct profile *later, struct pool *pools, node_figure *figure_of)
{
    uint64_t *figure;

    for (uint32_t node = 0; node < later->node_count; node++)
        if ((figure = figure_of(&later->nodes[node])))
            family_pool(pools, later, node)->claimed += *figure;
    for (uint32_t node = 0; node < later->node_count; node++)
        if ((figure = figure_of(&later->nodes[node])))
            *figure = grant(family_pool(pools, later, node), *figure);
}

static void subtract_families(const struct counterparts *match)
{
    struct profile *later = match->later;
    struct pool *counts = subtract_each(match, calls), *times = subtract_each(match, self_time);

    for (size_t family = 0; family < later->node_count + later->thread_count; family++)
        if (counts[family].later <= counts[family].earlier && times[family].earlier &&
            less(times[family].later, times[family].earlier) <= DRIFT_NS)
            times[family].earlier = times[family].later;
    settle_claims(later, counts, calls);
    settle_claims(later, times, self_time);
    free(counts);
    free(times);
}

/* What families seem to lose or gain by drift is made up by the others of their thread. */
static void subtract_threads(const struct counterparts *match)
{
    struct profile *later = match->later;
    const struct profile *earlier = match->earlier;
    struct pool *pools = allocate(later->thread_count, sizeof *pools);

    for (size_t node = 0; node < later->node_count; node++)
        pools[later->nodes[node].thread].later += later->nodes[node].figures.self_ns;
    for (size_t node = 0; node < earlier->node_count; node++) {
        uint32_t thread = match->map.threads[earlier->nodes[node].thread];
        if (thread != NO_COUNTERPART)
            pools[thread].earlier += earlier->nodes[node].figures.self_ns;
    }
    subtract_families(match);
    for (size_t node = 0; node < later->node_count; node++)
        pools[later->nodes[node].thread].claimed += later->nodes[node].figures.self_ns;
    for (size_t index = 0; index < later->node_count; index++) {
        struct profile_node *node = &later->nodes[index];
        node->figures.self_ns = grant(&pools[node->thread], node->figures.self_ns);
    }

    for (size_t index = 0; index < earlier->thread_count; index++) {
        if (match->map.threads[index] == NO_COUNTERPART)
            continue;
        uint64_t *lifetime = &later->threads[match->map.threads[index]].lifetime_ns;
        uint64_t traced = pools[match->map.threads[index]].granted_so_far;
        *lifetime = traced + less(*lifetime - traced, earlier->threads[index].lifetime_ns);
    }
    free(pools);
}

static void subtract_spans(const struct counterparts *match)
{
    for (size_t index = 0; index < match->earlier->span_count; index++) {
        if (match->spans[index] == NO_COUNTERPART)
            continue;
        struct profile_span *span = &match->later->spans[match->spans[index]];
        span->calls = less(span->calls, match->earlier->spans[index].calls);
        span->total_ns = less(span->total_ns, match->earlier->spans[index].total_ns);
    }
}

/* The timeline starts anew where the earlier one ended. */
static void subtract_events(struct profile *later, const struct profile *earlier)
{
    size_t kept = 0;

    for (size_t index = 0; index < later->event_count; index++) {
        struct profile_event event = later->events[index];
        const struct profile_process *before =
            subtract_find_process(earlier, &later->processes[event.process]);
        if (before && event.end_ns <= before->duration_ns)
            continue;
        if (before) {
            event.start_ns = less(event.start_ns, before->duration_ns);
            event.end_ns -= before->duration_ns;
        }
        later->events[kept++] = event;
    }
    later->event_count = kept;
}

static void subtract_process(struct profile_process *later, const struct profile_process *earlier)
{
    if (later->start_unix_ns)
        later->start_unix_ns += earlier->duration_ns;
    later->duration_ns = less(later->duration_ns, earlier->duration_ns);
    later->overlaps = less(later->overlaps, earlier->overlaps);
    for (int kind = 0; kind < PROFILE_LOSS_KINDS; kind++)
        later->lost[kind] = less(later->lost[kind], earlier->lost[kind]);
}

void subtract_profile(struct profile *later, const struct profile *earlier)
{
    struct counterparts match = counterparts_find(later, earlier);

    subtract_threads(&match);
    subtract_spans(&match);
    subtract_events(later, earlier);
    for (size_t index = 0; index < earlier->process_count; index++)
        if (match.map.processes[index] != NO_COUNTERPART)
            subtract_process(&later->processes[match.map.processes[index]],
                             &earlier->processes[index]);
    counterparts_free(&match);
}
