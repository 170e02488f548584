#include "cli/arithmetic/window_cut.h"

#include "cli/arithmetic/time_shares.h"
#include "cli/arithmetic/trim.h"
#include "cli/base/allocate.h"

#include <stdlib.h>

static void take_share(void *context, const struct time_share *share)
{
    struct profile *profile = context;

    profile->nodes[share->node].figures = share->figures;
    for (size_t index = 0; index < share->wait_count; index++)
        if (share->waits[index].ns)
            profile->waits[profile->wait_count++] = share->waits[index];
}

static void cut_nodes(struct profile *profile, const struct time_map *map)
{
    for (size_t node = 0; node < profile->node_count; node++)
        profile->nodes[node].figures = figures_none_like(&profile->nodes[node].figures);
    profile->wait_count = 0;
    time_shares_visit_period(map, map->axis.window, NULL, take_share, profile);
}

static uint64_t between_parts(uint64_t ns, struct period parts)
{
    if (ns == PROFILE_UNKNOWN)
        return ns;
    return scaled(ns, parts.end_ns, WHOLE_PART) - scaled(ns, parts.start_ns, WHOLE_PART);
}

static void cut_threads(struct profile *profile, const struct time_map *map)
{
    struct period *untraced = time_shares_untraced(map, map->axis.window);

    for (size_t index = 0; index < profile->thread_count; index++) {
        struct profile_thread *thread = &profile->threads[index];
        const struct mapped_thread *mapped = &map->threads[index];
        struct period lived = period_overlap(mapped->life, map->axis.window);

        thread->lifetime_ns = between_parts(mapped->untraced_ns, untraced[index]);
        thread->cpu_ns = between_parts(mapped->untraced_cpu_ns, untraced[index]);
        if (!period_length(lived))
            thread->count = 0;
    }
    for (size_t index = 0; index < profile->node_count; index++) {
        const struct profile_node *node = &profile->nodes[index];
        struct profile_thread *thread = &profile->threads[node->thread];

        thread->lifetime_ns += node->figures.self_ns;
        thread->cpu_ns = add_known(thread->cpu_ns, node->figures.cpu_ns);
    }
    free(untraced);
}

void window_cut(struct profile *profile, const struct time_map *map)
{
    struct period *kept = allocate(profile->process_count, sizeof *kept), window = map->axis.window;

    cut_nodes(profile, map);
    cut_threads(profile, map);
    for (size_t index = 0; index < profile->process_count; index++) {
        uint64_t offset = axis_offset(&map->axis, &profile->processes[index]);
        kept[index] = (struct period){subtract_known(window.start_ns, offset),
                                      subtract_known(window.end_ns, offset)};
    }
    trim_timelines(profile, kept);
    free(kept);
}
