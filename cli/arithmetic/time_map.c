#include "cli/arithmetic/time_map.h"

#include "cli/arithmetic/crowding.h"
#include "cli/arithmetic/evidence.h"
#include "cli/base/allocate.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* A thread whose CPU clock stands still is visited rarely, yet is known not to have moved. */
enum { WIDEST_IDLE_SPACING_NS = 10000000 };

uint64_t portion_spacing(const struct portion *portion)
{
    uint64_t spacing = portion->samples ? portion->ns / portion->samples : 0;
    return portion->cpu_ns ? spacing : smaller_of(spacing, WIDEST_IDLE_SPACING_NS);
}

/* ---- The books ---- */

static void copy_threads(struct time_map *map, const struct profile *profile)
{
    for (uint32_t index = 0; index < map->thread_count; index++) {
        const struct profile_thread *thread = &profile->threads[index];
        uint32_t first = thread_pool(map, index, 0);

        map->threads[index] = (struct mapped_thread){
            .life = period_on_axis(&map->axis, &profile->processes[thread->process],
                                   thread->start_ns, thread->end_ns ? thread->end_ns : UINT64_MAX),
            .untraced_ns = thread->lifetime_ns,
            .untraced_cpu_ns = thread->cpu_ns,
            .is_folded = thread->count != 1,
        };
        for (uint32_t pool = 0; pool < THREAD_POOLS; pool++)
            map->pools[first + pool] = (struct pool){
                .next = pool == POOL_LIFE ? NO_POOL : first + pool + 1, .thread = index};
    }
}

static void copy_nodes(struct time_map *map, const struct profile *profile)
{
    for (uint32_t index = 0; index < map->node_count; index++) {
        const struct profile_node *node = &profile->nodes[index];
        struct mapped_thread *thread = &map->threads[node->thread];
        bool is_root = node->parent == PROFILE_NO_PARENT;

        map->nodes[index] = (struct mapped_node){.figures = node->figures, .thread = node->thread};
        map->pools[index].next =
            is_root ? thread_pool(map, node->thread, POOL_SPARE) : node->parent;
        map->pools[index].thread = node->thread;
        thread->untraced_ns = subtract_known(thread->untraced_ns, node->figures.self_ns);
        thread->untraced_cpu_ns = subtract_known(thread->untraced_cpu_ns, node->figures.cpu_ns);
        thread->has_sampled_nodes |= node->figures.estimated;
    }
}

static void copy_waits(struct time_map *map, const struct profile *profile)
{
    map->waits = allocate(profile->wait_count, sizeof *map->waits);
    map->wait_starts = allocate(map->node_count + 1, sizeof *map->wait_starts);
    for (size_t index = 0; index < profile->wait_count; index++)
        map->wait_starts[profile->waits[index].node]++;
    for (size_t node = 0; node < map->node_count; node++)
        map->wait_starts[node + 1] += map->wait_starts[node];
    for (size_t index = profile->wait_count; index--;)
        map->waits[--map->wait_starts[profile->waits[index].node]] = profile->waits[index];
}

/* ---- What the evidence carries ---- */

/* Samples may have missed as much as chance explains, and a little more. */
static uint64_t bearable_ns(const struct time_map *map, uint32_t index)
{
    const struct mapped_node *node = &map->nodes[index];
    const double least = 0.05, most = 0.5, deviations = 2;

    if (node->samples)
        return node->seen_ns +
               (uint64_t)((double)node->seen_ns *
                          fmin(most, least + deviations / sqrt((double)node->samples)));
    if (node->seen_ns && has_every_call(&map->calls, index, &node->figures))
        return larger_of(node->seen_ns, node->figures.self_ns);
    return node->seen_ns;
}

static void weigh_evidence(struct time_map *map)
{
    uint64_t *samples = allocate(map->thread_count, sizeof *samples);

    for (size_t index = 0; index < map->seen.count; index++) {
        const struct portion *portion = &map->seen.items[index];
        struct mapped_node *node = &map->nodes[portion->owner];
        struct mapped_thread *thread = &map->threads[node->thread];

        node->seen_ns += portion->ns;
        node->samples += portion->samples;
        samples[node->thread] += portion->samples;
        thread->spacing_ns += portion_spacing(portion) * portion->samples;
        thread->life = period_union(thread->life, portion->period);
    }
    for (size_t index = 0; index < map->calls.count; index++) {
        struct mapped_thread *thread =
            &map->threads[map->nodes[map->calls.items[index].owner].thread];
        thread->life = period_union(thread->life, map->calls.items[index].period);
    }
    for (size_t thread = 0; thread < map->thread_count; thread++)
        if (samples[thread])
            map->threads[thread].spacing_ns = map->threads[thread].spacing_ns / samples[thread] + 1;
    for (uint32_t index = 0; index < map->node_count; index++) {
        struct mapped_node *node = &map->nodes[index];
        node->bearable_ns = bearable_ns(map, index);
        node->left_ns = subtract_known(node->figures.self_ns, node->bearable_ns);
    }
    free(samples);
}

/* A record of folded threads may have done many things at a time. */
static void spread_samples(struct time_map *map)
{
    struct portions carried = {0};

    for (size_t index = 0; index < map->seen.count; index++) {
        struct portion portion = map->seen.items[index];
        const struct mapped_node *node = &map->nodes[portion.owner];
        const struct mapped_thread *thread = &map->threads[node->thread];
        uint64_t carried_ns = node->figures.self_ns - node->left_ns;

        if (!thread->spacing_ns || thread->is_folded)
            continue;
        portion.ns = scaled(carried_ns, portion.ns, node->seen_ns);
        portion.owner = node->thread;
        portions_add(&carried, portion);
    }
    portions_group(&carried, map->thread_count);
    for (size_t thread = 0; thread < map->thread_count; thread++) {
        size_t first = carried.starts[thread], end = carried.starts[thread + 1];
        if (first < end)
            map->threads[thread].spread = crowding_spread(&carried.items[first], end - first);
    }
    portions_free(&carried);
}

/* ---- Room for the rest ---- */

static void add_room(struct time_map *map, uint32_t pool, struct period period, uint64_t ns)
{
    if (!ns || ns > UINT64_MAX - map->pools[pool].room_ns)
        return;
    portions_add(&map->room, (struct portion){period, ns, PROFILE_UNKNOWN, .owner = pool});
    map->pools[pool].room_ns += ns;
}

/* For each node, the nearest pool that its slack is of use in. The caller frees them. */
static uint32_t *homes_of_slack(const struct time_map *map)
{
    bool *is_needed = allocate(map->pool_count, sizeof *is_needed);
    uint32_t *homes = allocate(map->node_count, sizeof *homes);

    for (size_t node = map->node_count; node--;) {
        is_needed[node] |= map->nodes[node].left_ns > 0;
        is_needed[map->pools[node].next] |= is_needed[node];
    }
    for (uint32_t node = 0; node < map->node_count; node++) {
        uint32_t next = map->pools[node].next;
        if (is_needed[node])
            homes[node] = node;
        else
            homes[node] = next < map->node_count ? homes[next] : is_needed[next] ? next : NO_POOL;
    }
    free(is_needed);
    return homes;
}

static void add_slack(struct time_map *map, const struct portions *slack)
{
    uint32_t *homes = homes_of_slack(map);

    for (size_t index = 0; index < slack->count; index++) {
        const struct portion *portion = &slack->items[index];
        if (homes[portion->owner] != NO_POOL)
            add_room(map, homes[portion->owner], portion->period, portion->ns);
    }
    for (size_t index = 0; index < map->seen.count; index++) {
        const struct portion *portion = &map->seen.items[index];
        const struct mapped_node *node = &map->nodes[portion->owner];
        uint64_t excess_ns = subtract_known(node->seen_ns, node->figures.self_ns);

        if (homes[portion->owner] != NO_POOL)
            add_room(map, homes[portion->owner], portion->period,
                     scaled(portion->ns, excess_ns, node->seen_ns));
    }
    free(homes);
}

static int start_order(const void *left, const void *right)
{
    return ARRAY_COMPARE(((const struct portion *)left)->period.start_ns,
                         ((const struct portion *)right)->period.start_ns);
}

/* A thread's outermost calls on the timeline that have not been passed yet. */
struct roots {
    const struct portion *items;
    size_t next, end;
};

/* In `period`, nothing was seen for `ns`. What of that must lie inside a call was traced, and is
 * slack. The periods come in order. */
static void add_gap(struct time_map *map, uint32_t thread, struct roots *roots,
                    struct period period, uint64_t ns)
{
    uint64_t inside_ns = 0, passed_ns = period.start_ns;

    while (roots->next < roots->end && roots->items[roots->next].period.end_ns <= period.start_ns)
        roots->next++;
    size_t end = roots->next;
    for (; ns && end < roots->end && roots->items[end].period.start_ns < period.end_ns; end++)
        inside_ns += period_length(period_overlap(roots->items[end].period, period));

    uint64_t outside_ns = subtract_known(period_length(period), inside_ns);
    uint64_t slack_ns = subtract_known(ns, outside_ns);
    for (size_t at = roots->next; at <= end; at++) {
        struct period inside = at < end ? period_overlap(roots->items[at].period, period)
                                        : (struct period){period.end_ns, period.end_ns};
        struct period before = {passed_ns, inside.start_ns};

        add_room(map, thread_pool(map, thread, POOL_UNSEEN), before,
                 scaled(ns - slack_ns, period_length(before), outside_ns));
        add_room(map, thread_pool(map, thread, POOL_SPARE), inside,
                 scaled(slack_ns, period_length(inside), inside_ns));
        passed_ns = inside.end_ns;
    }
}

/* `busy` has the thread's portions. Those that overlap are taken together, as a cluster. */
static void add_unseen(struct time_map *map, uint32_t thread, struct roots roots,
                       struct portion *busy, size_t count)
{
    struct period life = map->threads[thread].life, cluster = {life.start_ns, life.start_ns};
    uint64_t busy_ns = 0;

    allocate_sort(busy, count, sizeof *busy, start_order);
    for (size_t index = 0; index <= count; index++) {
        struct period next = index < count ? busy[index].period : (struct period){life.end_ns, 0};
        if (next.start_ns >= cluster.end_ns) {
            struct period between = {cluster.end_ns, next.start_ns};
            add_gap(map, thread, &roots, cluster, subtract_known(period_length(cluster), busy_ns));
            add_gap(map, thread, &roots, between, period_length(between));
            cluster = next;
            busy_ns = 0;
        }
        cluster.end_ns = larger_of(cluster.end_ns, next.end_ns);
        if (index < count)
            busy_ns += busy[index].samples ? busy[index].ns : period_length(next);
    }
    add_room(map, thread_pool(map, thread, POOL_LIFE), life, period_length(life));
}

static void add_threads_room(struct time_map *map, const struct portions *calls)
{
    struct portions busy = {0};

    for (size_t index = 0; index < map->seen.count; index++) {
        struct portion portion = map->seen.items[index];
        portion.owner = map->nodes[portion.owner].thread;
        portions_add(&busy, portion);
    }
    portions_group(&busy, map->thread_count);
    for (uint32_t thread = 0; thread < map->thread_count; thread++) {
        size_t count = busy.starts[thread + 1] - busy.starts[thread];
        struct roots roots = {calls->items, calls->starts[thread], calls->starts[thread + 1]};

        if (map->threads[thread].is_folded) /* Its calls overlap, and say nothing of the others. */
            roots.end = roots.next;
        add_unseen(map, thread, roots, count ? &busy.items[busy.starts[thread]] : NULL, count);
    }
    portions_free(&busy);
}

/* Lets as much of `wanted_ns` into the pool as fits, hands the rest on to the next one's
 * `demands`, and returns the part that stays. `other_ns` wants the same room. That is untraced
 * time, some of whose room samples may have taken by mistake, so a little too much still fits. */
static uint64_t fill(struct pool *pool, uint64_t wanted_ns, uint64_t other_ns, uint64_t *demands)
{
    uint64_t free_ns = pool->next == NO_POOL ? UINT64_MAX : pool->room_ns - pool->used_ns;

    free_ns += smaller_of(smaller_of(other_ns, free_ns) / 4, UINT64_MAX - free_ns);
    uint64_t kept_ns = scaled(wanted_ns, free_ns, wanted_ns + other_ns);

    pool->used_ns += smaller_of(kept_ns, free_ns);
    if (pool->next != NO_POOL)
        demands[pool->next] += wanted_ns - kept_ns;
    return wanted_ns || other_ns ? scaled(WHOLE_PART, free_ns, wanted_ns + other_ns) : 0;
}

static void pass_on_spare_room(struct time_map *map, const uint64_t *demands)
{
    for (size_t index = 0, count = map->room.count; index < count; index++) {
        struct portion portion = map->room.items[index];
        const struct pool *pool = &map->pools[portion.owner];
        uint32_t spare = thread_pool(map, pool->thread, POOL_SPARE);

        if (portion.owner < map->node_count && demands[spare])
            add_room(map, spare, portion.period,
                     scaled(portion.ns, pool->room_ns - pool->used_ns, pool->room_ns));
    }
}

static void fill_pools(struct time_map *map)
{
    uint64_t *demands = allocate(map->pool_count, sizeof *demands);

    for (size_t node = map->node_count; node--;) {
        struct pool *pool = &map->pools[node];
        pool->kept_part = fill(pool, demands[node], 0, demands);
        map->nodes[node].own_pool_part = fill(pool, map->nodes[node].left_ns, 0, demands);
    }
    pass_on_spare_room(map, demands);
    for (size_t index = map->node_count; index < map->pool_count; index++) {
        struct pool *pool = &map->pools[index];
        bool is_spare = index == thread_pool(map, pool->thread, POOL_SPARE);
        uint64_t untraced_ns = is_spare ? 0 : map->threads[pool->thread].untraced_ns;

        pool->kept_part = fill(pool, demands[index], untraced_ns, demands);
        if (pool->next == NO_POOL)
            pool->kept_part = WHOLE_PART;
    }
    free(demands);
}

struct time_map time_map_of(struct profile *profile, const struct axis *axis)
{
    struct evidence evidence = evidence_gather(profile, axis);
    struct time_map map = {
        .axis = *axis,
        .nodes = allocate(profile->node_count, sizeof *map.nodes),
        .threads = allocate(profile->thread_count, sizeof *map.threads),
        .node_count = profile->node_count,
        .thread_count = profile->thread_count,
        .pool_count = profile->node_count + THREAD_POOLS * profile->thread_count,
        .seen = evidence.seen,
        .calls = evidence.calls,
    };
    map.pools = allocate(map.pool_count, sizeof *map.pools);
    copy_threads(&map, profile);
    copy_nodes(&map, profile);
    copy_waits(&map, profile);
    weigh_evidence(&map);
    spread_samples(&map);
    add_slack(&map, &evidence.slack);
    add_threads_room(&map, &evidence.roots);
    fill_pools(&map);
    portions_group(&map.seen, map.node_count);
    portions_group(&map.room, map.pool_count);
    portions_free(&evidence.slack);
    portions_free(&evidence.roots);
    return map;
}

void time_map_free(struct time_map *map)
{
    for (size_t thread = 0; thread < map->thread_count; thread++)
        spread_free(&map->threads[thread].spread);
    free(map->nodes);
    free(map->threads);
    free(map->pools);
    free(map->waits);
    free(map->wait_starts);
    portions_free(&map->seen);
    portions_free(&map->calls);
    portions_free(&map->room);
}

struct edges time_map_edges(const struct time_map *map, const struct intervals *intervals)
{
    struct period window = map->axis.window;
    struct edges edges = {allocate(intervals->count + 1, sizeof *edges.times),
                          intervals->count + 1};

    edges.times[0] = window.start_ns;
    for (size_t index = 1; index < intervals->count; index++)
        edges.times[index] = smaller_of(
            larger_of(intervals_at(intervals, index).start_ns, window.start_ns), window.end_ns);
    edges.times[intervals->count] = window.end_ns;
    return edges;
}
