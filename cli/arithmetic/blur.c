#include "cli/arithmetic/blur.h"

#include "cli/base/allocate.h"

#include <math.h>
#include <stdlib.h>

#define LEAST_WORTH_A_WORD 0.25

/* A portion, as it counts in the map. */
struct piece {
    const struct portion *portion;
    const struct spread *spread;
    double weight;      /* what its nanoseconds are multiplied by */
    uint64_t unsure_ns; /* the most of it that can be on the wrong side of an edge */
    uint64_t grain_ns;
    enum blur_cause cause;
};

static void add_piece(struct blur *blurs, const struct edges *edges, const struct piece *piece)
{
    const struct portion *portion = piece->portion;
    double cpu_part =
        portion->cpu_ns < portion->ns ? (double)portion->cpu_ns / (double)portion->ns : 1;

    for (size_t edge = larger_of(edges_after(edges, portion->period.start_ns), 1);
         edge < edges->count && edges->times[edge - 1] < portion->period.end_ns; edge++) {
        struct blur *blur = &blurs[edge - 1];
        uint64_t inside =
            amount_before(portion->ns, portion, piece->spread, edges->times[edge]) -
            amount_before(portion->ns, portion, piece->spread, edges->times[edge - 1]);
        uint64_t guessed = smaller_of(smaller_of(inside, portion->ns - inside), piece->unsure_ns);

        blur->ns[TIME_WALL] += piece->weight * (double)inside;
        blur->ns[TIME_CPU] += piece->weight * (double)inside * cpu_part;
        blur->guessed_ns[TIME_WALL] += piece->weight * (double)guessed;
        blur->guessed_ns[TIME_CPU] += piece->weight * (double)guessed * cpu_part;
        blur->cause_ns[piece->cause] += piece->weight * (double)guessed;
        if (guessed)
            blur->coarsest_ns[piece->cause] =
                larger_of(blur->coarsest_ns[piece->cause], piece->grain_ns);
    }
}

static enum blur_cause cause_without_samples(const struct mapped_thread *thread)
{
    return thread->has_sampled_nodes || thread->spacing_ns ? BLUR_NO_TIMES : BLUR_SHORT_CALLS;
}

/* A portion that fills its period is in doubt only by the spacing of its samples. */
static struct piece seen_piece(const struct time_map *map, const struct portion *portion)
{
    const struct mapped_node *node = &map->nodes[portion->owner];
    uint64_t length = period_length(portion->period), spacing = portion_spacing(portion);
    uint64_t unfilled = larger_of(length, portion->ns) - smaller_of(length, portion->ns);

    return (struct piece){
        .portion = portion,
        .spread = &map->threads[node->thread].spread,
        .weight = (double)(node->figures.self_ns - node->left_ns) / (double)node->seen_ns,
        .unsure_ns = unfilled + spacing,
        .grain_ns = unfilled > spacing ? length : spacing,
        .cause =
            portion->samples ? BLUR_SAMPLES : cause_without_samples(&map->threads[node->thread]),
    };
}

static struct piece pooled_piece(const struct time_map *map, const struct portion *portion)
{
    const struct pool *pool = &map->pools[portion->owner];
    const struct mapped_thread *thread = &map->threads[pool->thread];
    bool is_slack = portion->owner < thread_pool(map, pool->thread, POOL_UNSEEN);

    return (struct piece){
        .portion = portion,
        .weight = (double)pool->used_ns / (double)pool->room_ns,
        .unsure_ns = UINT64_MAX,
        .grain_ns = period_length(portion->period),
        .cause = is_slack && thread->spacing_ns ? BLUR_SAMPLES : cause_without_samples(thread),
    };
}

static void add_between(struct blur *blurs, const struct time_map *map, const bool *is_left_out,
                        const struct edges *edges)
{
    for (size_t index = 0; index < map->seen.count; index++) {
        const struct portion *portion = &map->seen.items[index];
        if (portion->ns && !(is_left_out && is_left_out[map->nodes[portion->owner].thread]))
            add_piece(blurs, edges, (struct piece[]){seen_piece(map, portion)});
    }
    for (size_t index = 0; index < map->room.count; index++) {
        const struct portion *portion = &map->room.items[index];
        const struct pool *pool = &map->pools[portion->owner];
        if (pool->used_ns && !(is_left_out && is_left_out[pool->thread]))
            add_piece(blurs, edges, (struct piece[]){pooled_piece(map, portion)});
    }
}

void blur_add_window(struct blur *blur, const struct time_map *map, const bool *is_left_out)
{
    uint64_t times[] = {map->axis.window.start_ns, map->axis.window.end_ns};
    add_between(blur, map, is_left_out, &(struct edges){times, 2});
}

void blur_add_intervals(struct blur *blurs, const struct time_map *map, const bool *is_left_out,
                        const struct intervals *intervals)
{
    struct edges edges = time_map_edges(map, intervals);

    add_between(blurs, map, is_left_out, &edges);
    free(edges.times);
}

void blur_add(struct blur *sum, const struct blur *part)
{
    for (enum time_kind time = TIME_WALL; time <= TIME_CPU; time++) {
        sum->ns[time] += part->ns[time];
        sum->guessed_ns[time] += part->guessed_ns[time];
    }
    for (enum blur_cause cause = BLUR_NONE; cause < BLUR_CAUSES; cause++) {
        sum->cause_ns[cause] += part->cause_ns[cause];
        sum->coarsest_ns[cause] = larger_of(sum->coarsest_ns[cause], part->coarsest_ns[cause]);
    }
}

double blur_part(const struct blur *blur)
{
    double part = 0;

    for (enum time_kind time = TIME_WALL; time <= TIME_CPU; time++)
        if (blur->ns[time] > 0)
            part = fmax(part, blur->guessed_ns[time] / blur->ns[time]);
    return part;
}

enum blur_cause blur_cause(const struct blur *blur)
{
    enum blur_cause main_cause = BLUR_NONE;

    if (blur_part(blur) < LEAST_WORTH_A_WORD)
        return BLUR_NONE;
    for (enum blur_cause cause = BLUR_NONE; cause < BLUR_CAUSES; cause++)
        if (blur->cause_ns[cause] > blur->cause_ns[main_cause])
            main_cause = cause;
    return main_cause;
}
