/* Everything here is worked out as a *curve*: for each edge, how much of an amount comes before it.
 * A *shape* is the curve of WHOLE_PART. */
#include "cli/arithmetic/time_shares.h"

#include "cli/arithmetic/evidence.h"
#include "cli/base/allocate.h"
#include "common/base/array.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define NS_PER_US 1000.0

/* The ends of an event and its self time are rounded apart. */
enum { ROUNDING_NS = 1000 };

/* A node's time in parts: CPU time, waiting that has no name, and then each named wait. Where CPU
 * time is unknown, there is only the first, and it has all of the time. */
enum { PART_CPU, PART_OTHER_WAIT, PART_FIRST_NAMED };

struct part {
    const struct profile_wait *waits; /* the node's */
    size_t wait_count, index;
    uint64_t ns, seen_ns, carried_ns;
    uint64_t *curve;
};

struct cut {
    const struct time_map *map;
    struct edges edges;
    uint64_t **shapes; /* for each pool, of what comes there from below; NULL until needed */
    uint32_t *chain;   /* room for a list of pools */
    uint64_t *seen, *rest, *calls, *squares, *doubt, *scratch; /* the node's curves */
    struct part *parts;
    struct profile_wait *waits;
    size_t part_count, part_room;
};

static uint64_t *new_curve(const struct cut *cut)
{
    return allocate(cut->edges.count, sizeof(uint64_t));
}

/* The shape of which `part` follows a curve of `total`, and the rest follows `other`. That may be
 * `shape` itself, or NULL if there is no rest. */
static void mix(const struct cut *cut, uint64_t *shape, uint64_t part, const uint64_t *curve,
                uint64_t total, const uint64_t *other)
{
    for (size_t edge = 0; edge < cut->edges.count; edge++)
        shape[edge] = scaled(part, curve[edge], total) +
                      (other ? scaled(WHOLE_PART - part, other[edge], WHOLE_PART) : 0);
}

static void mix_with_pool(struct cut *cut, uint64_t *shape, uint64_t part, uint32_t pool,
                          const uint64_t *other)
{
    uint64_t total =
        portions_before(&cut->map->room, pool, NULL, &cut->edges, NULL, NULL, cut->scratch);
    mix(cut, shape, part, cut->scratch, total, other);
}

/* A pool that keeps nothing shares the next one's shape. */
static const uint64_t *shape_of(struct cut *cut, uint32_t pool)
{
    const struct pool *pools = cut->map->pools;
    size_t count = 0;

    for (uint32_t at = pool; at != NO_POOL && !cut->shapes[at]; at = pools[at].next)
        cut->chain[count++] = at;
    while (count--) {
        uint32_t at = cut->chain[count];
        uint64_t *next = pools[at].next == NO_POOL ? NULL : cut->shapes[pools[at].next];

        cut->shapes[at] = pools[at].kept_part ? new_curve(cut) : next;
        if (pools[at].kept_part)
            mix_with_pool(cut, cut->shapes[at], pools[at].kept_part, at, next);
    }
    return cut->shapes[pool];
}

/* ---- One node's curves ---- */

static uint64_t seen_before(const struct cut *cut, uint32_t node, portion_measure *measure,
                            const void *context, uint64_t *curve)
{
    const struct time_map *map = cut->map;

    return portions_before(&map->seen, node, &map->threads[map->nodes[node].thread].spread,
                           &cut->edges, measure, context, curve);
}

static size_t part_of_wait(const struct part *part, profile_string name)
{
    for (size_t index = 0; index < part->wait_count; index++)
        if (part->waits[index].name == name)
            return PART_FIRST_NAMED + index;
    return PART_OTHER_WAIT;
}

static uint64_t measure_part(const struct portion *portion, const void *context)
{
    const struct part *part = context;

    if (portion->cpu_ns == PROFILE_UNKNOWN)
        return 0;
    if (part->index == PART_CPU)
        return portion->cpu_ns;
    return part_of_wait(part, portion->wait) == part->index ? portion->ns - portion->cpu_ns : 0;
}

/* The sum of the squares of its samples' weights, in square microseconds. */
static uint64_t measure_squares(const struct portion *portion, const void *context)
{
    (void)context;
    double squares = (double)portion->ns * (double)portion_spacing(portion);
    return (uint64_t)fmin(ceil(squares / NS_PER_US / NS_PER_US), (double)WHOLE_PART);
}

static void list_parts(struct cut *cut, uint32_t node)
{
    const struct time_map *map = cut->map;
    const struct figures *figures = &map->nodes[node].figures;
    const struct profile_wait *waits = &map->waits[map->wait_starts[node]];
    size_t wait_count = map->wait_starts[node + 1] - map->wait_starts[node];
    bool knows_cpu = figures->cpu_ns != PROFILE_UNKNOWN;

    cut->part_count = knows_cpu ? PART_FIRST_NAMED + wait_count : 1;
    for (; cut->part_room < cut->part_count; cut->part_room++) {
        cut->parts = allocate_next(cut->parts, cut->part_room, sizeof *cut->parts);
        cut->waits = allocate_next(cut->waits, cut->part_room, sizeof *cut->waits);
        cut->parts[cut->part_room].curve = new_curve(cut);
    }

    uint64_t unnamed_ns = figures->self_ns;
    for (size_t index = cut->part_count; index--;) {
        uint64_t ns = index >= PART_FIRST_NAMED  ? waits[index - PART_FIRST_NAMED].ns
                      : index == PART_OTHER_WAIT ? unnamed_ns - figures->cpu_ns
                                                 : unnamed_ns;
        cut->parts[index] =
            (struct part){waits, wait_count, index, ns, .curve = cut->parts[index].curve};
        unnamed_ns -= ns;
    }
}

/* Each part goes first where samples saw that kind of time. Returns how much is left for `rest`. */
static uint64_t see_parts(struct cut *cut, uint32_t index)
{
    const struct mapped_node *node = &cut->map->nodes[index];
    uint64_t rest_ns = node->figures.self_ns;

    for (size_t at = 0; node->samples && cut->part_count > 1 && at < cut->part_count; at++) {
        struct part *part = &cut->parts[at];
        if (!part->ns)
            continue;
        part->seen_ns = seen_before(cut, index, measure_part, part, part->curve);
        part->carried_ns =
            smaller_of(part->ns, scaled(node->bearable_ns, part->seen_ns, node->seen_ns));
        rest_ns -= part->carried_ns;
    }
    return rest_ns;
}

/* The rest goes where the node was seen at all, and what it has left over to the pools. */
static void shape_rest(struct cut *cut, uint32_t index, uint64_t rest_ns)
{
    const struct mapped_node *node = &cut->map->nodes[index];
    const uint64_t *pooled = NULL;
    uint64_t seen_part = WHOLE_PART;

    if (node->left_ns) {
        pooled = shape_of(cut, cut->map->pools[index].next);
        if (node->own_pool_part) {
            mix_with_pool(cut, cut->rest, node->own_pool_part, index, pooled);
            pooled = cut->rest;
        }
        seen_part = scaled(WHOLE_PART, subtract_known(rest_ns, node->left_ns), rest_ns);
    }
    mix(cut, cut->rest, seen_part, cut->seen, node->seen_ns, pooled);
}

/* Flags each edge that cuts a call whose self time may lie on either side. */
static void find_doubt(struct cut *cut, uint32_t node)
{
    const struct portions *seen = &cut->map->seen;

    memset(cut->doubt, 0, cut->edges.count * sizeof *cut->doubt);
    for (size_t at = seen->starts[node]; at < seen->starts[node + 1]; at++) {
        const struct portion *portion = &seen->items[at];
        if (!portion->ns || period_length(portion->period) <= portion->ns + ROUNDING_NS)
            continue;
        for (size_t edge = edges_after(&cut->edges, portion->period.start_ns);
             edge < cut->edges.count && cut->edges.times[edge] < portion->period.end_ns; edge++)
            cut->doubt[edge] = true;
    }
}

static void draw_curves(struct cut *cut, uint32_t index)
{
    const struct time_map *map = cut->map;

    seen_before(cut, index, NULL, NULL, cut->seen);
    portions_before(&map->calls, index, NULL, &cut->edges, NULL, NULL, cut->calls);
    if (map->nodes[index].samples)
        seen_before(cut, index, measure_squares, NULL, cut->squares);
    else
        find_doubt(cut, index);
    list_parts(cut, index);
    shape_rest(cut, index, see_parts(cut, index));
    for (struct part *part = cut->parts; part < cut->parts + cut->part_count; part++)
        for (size_t edge = 0; edge < cut->edges.count; edge++)
            part->curve[edge] =
                (part->carried_ns ? scaled(part->carried_ns, part->curve[edge], part->seen_ns)
                                  : 0) +
                scaled(part->ns - part->carried_ns, cut->rest[edge], WHOLE_PART);
}

/* ---- One share ---- */

static uint64_t rise(const uint64_t *curve, size_t interval)
{
    return curve[interval + 1] - curve[interval];
}

static void add_times(struct cut *cut, const struct figures *whole, struct time_share *share)
{
    struct figures *figures = &share->figures;
    uint64_t before_ns = 0;

    for (size_t index = 0; index < cut->part_count; index++) {
        const struct part *part = &cut->parts[index];
        uint64_t ns = rise(part->curve, share->interval);

        before_ns += part->curve[share->interval];
        figures->self_ns += ns;
        if (index >= PART_FIRST_NAMED) {
            cut->waits[share->wait_count] = part->waits[share->wait_count];
            cut->waits[share->wait_count++].ns = ns;
        }
    }
    share->waits = cut->waits;
    figures->cpu_ns =
        cut->part_count > 1 ? rise(cut->parts[PART_CPU].curve, share->interval) : PROFILE_UNKNOWN;
    figures->unsampled_ns =
        scaled(whole->unsampled_ns, before_ns + figures->self_ns, whole->self_ns) -
        scaled(whole->unsampled_ns, before_ns, whole->self_ns);
    figures_limit(figures);
}

/* As for a number of samples out of those that fit in `length_ns`, with one in doubt at each end.
 */
static uint64_t variance_of(uint64_t ns, double spacing_us, uint64_t length_ns)
{
    const double ends = 1.0 / 6;

    if (!ns || ns == PROFILE_UNKNOWN)
        return ns;
    double others = fmax(0, 1 - (double)ns / (double)length_ns);
    double variance = spacing_us * ((double)ns / NS_PER_US * others + spacing_us * ends);
    return (uint64_t)fmin(ceil(variance), (double)WHOLE_PART);
}

static void mark_estimated(const struct cut *cut, struct period lived, struct time_share *share)
{
    const struct mapped_node *node = &cut->map->nodes[share->node];
    const struct mapped_thread *thread = &cut->map->threads[node->thread];
    uint64_t seen_ns = node->samples ? rise(cut->seen, share->interval) : 0;
    double spacing_us =
        seen_ns ? (double)rise(cut->squares, share->interval) / ((double)seen_ns / NS_PER_US)
                : (double)thread->spacing_ns / NS_PER_US;
    uint64_t length_ns = thread->is_folded ? UINT64_MAX : larger_of(period_length(lived), 1);

    share->figures.estimated = true;
    for (enum time_kind time = 0; time < TIME_KINDS; time++)
        share->figures.variance[time] =
            thread->spacing_ns
                ? variance_of(figures_time(&share->figures, time), spacing_us, length_ns)
                : PROFILE_UNKNOWN;
}

/* Says how well the share is known, and gives it its calls. */
static void judge(const struct cut *cut, struct time_share *share)
{
    const struct mapped_node *node = &cut->map->nodes[share->node];
    const struct mapped_thread *thread = &cut->map->threads[node->thread];
    const struct figures *whole = &node->figures;
    struct figures *figures = &share->figures;
    size_t at = share->interval;
    struct period lived = period_overlap(
        thread->life, (struct period){cut->edges.times[at], cut->edges.times[at + 1]});
    bool knows_calls = has_every_call(&cut->map->calls, share->node, whole);
    /* Samples cannot show that a node ran nowhere else, but the timeline can. */
    bool has_all = period_length(lived) == period_length(thread->life) ||
                   (!thread->spacing_ns && whole->self_ns && figures->self_ns == whole->self_ns);

    if (has_all)
        *figures = *whole;
    else if (whole->estimated || node->samples || node->left_ns || cut->doubt[at] ||
             cut->doubt[at + 1])
        mark_estimated(cut, lived, share);
    else
        for (enum time_kind time = 0; time < TIME_KINDS; time++)
            figures->variance[time] =
                whole->variance[time] == PROFILE_UNKNOWN
                    ? PROFILE_UNKNOWN
                    : scaled(whole->variance[time], figures->self_ns, whole->self_ns);
    if (knows_calls)
        figures->calls = rise(cut->calls, at);
    else if (!has_all)
        figures->calls = PROFILE_UNKNOWN;
}

static bool has_time(const struct cut *cut, size_t interval)
{
    for (size_t index = 0; index < cut->part_count; index++)
        if (rise(cut->parts[index].curve, interval))
            return true;
    return false;
}

/* A node with calls and no time is visited only where its thread's whole life is. */
static bool is_visited(const struct cut *cut, uint32_t node, size_t interval)
{
    struct period life = cut->map->threads[cut->map->nodes[node].thread].life;

    return has_time(cut, interval) || rise(cut->calls, interval) ||
           (cut->edges.times[interval] <= life.start_ns &&
            cut->edges.times[interval + 1] >= life.end_ns);
}

static void visit_node(struct cut *cut, uint32_t node, time_share_visitor *visitor, void *context)
{
    const struct figures *whole = &cut->map->nodes[node].figures;

    if (!whole->self_ns && (!whole->calls || whole->calls == PROFILE_UNKNOWN))
        return;
    draw_curves(cut, node);
    for (size_t interval = 0; interval + 1 < cut->edges.count; interval++) {
        if (!is_visited(cut, node, interval))
            continue;
        struct time_share share = {.node = node, .interval = interval};
        add_times(cut, whole, &share);
        judge(cut, &share);
        visitor(context, &share);
    }
}

/* ---- All of them ---- */

static struct cut cut_start(const struct time_map *map, struct edges edges)
{
    struct cut cut = {
        .map = map,
        .edges = edges,
        .shapes = allocate(map->pool_count, sizeof *cut.shapes),
        .chain = allocate(map->pool_count, sizeof *cut.chain),
    };
    cut.seen = new_curve(&cut);
    cut.rest = new_curve(&cut);
    cut.calls = new_curve(&cut);
    cut.squares = new_curve(&cut);
    cut.doubt = new_curve(&cut);
    cut.scratch = new_curve(&cut);
    return cut;
}

static void cut_free(struct cut *cut)
{
    void *blocks[] = {cut->shapes,  cut->chain, cut->seen,    cut->rest,  cut->calls,
                      cut->squares, cut->doubt, cut->scratch, cut->parts, cut->waits};

    for (size_t pool = 0; pool < cut->map->pool_count; pool++)
        if (cut->map->pools[pool].kept_part)
            free(cut->shapes[pool]);
    for (size_t index = 0; index < cut->part_room; index++)
        free(cut->parts[index].curve);
    for (size_t index = 0; index < ARRAY_COUNT(blocks); index++)
        free(blocks[index]);
}

static void visit_between(const struct time_map *map, struct edges edges, const bool *wanted,
                          time_share_visitor *visitor, void *context)
{
    struct cut cut = cut_start(map, edges);

    for (uint32_t node = 0; node < map->node_count; node++)
        if (!wanted || wanted[node])
            visit_node(&cut, node, visitor, context);
    cut_free(&cut);
}

void time_shares_visit(const struct time_map *map, const struct intervals *intervals,
                       time_share_visitor *visitor, void *context)
{
    struct edges edges = time_map_edges(map, intervals);

    visit_between(map, edges, NULL, visitor, context);
    free(edges.times);
}

void time_shares_visit_period(const struct time_map *map, struct period period, const bool *wanted,
                              time_share_visitor *visitor, void *context)
{
    visit_between(map, (struct edges){(uint64_t[]){period.start_ns, period.end_ns}, 2}, wanted,
                  visitor, context);
}

struct period *time_shares_untraced(const struct time_map *map, struct period period)
{
    struct period *parts = allocate(map->thread_count, sizeof *parts);
    uint64_t times[] = {period.start_ns, period.end_ns};
    struct cut cut = cut_start(map, (struct edges){times, 2});

    for (uint32_t thread = 0; thread < map->thread_count; thread++) {
        const uint64_t *shape = shape_of(&cut, thread_pool(map, thread, POOL_UNSEEN));
        parts[thread] = (struct period){shape[0], shape[1]};
    }
    cut_free(&cut);
    return parts;
}
