#include "cli/arithmetic/call_categories.h"

#include "cli/arithmetic/time_shares.h"
#include "cli/base/allocate.h"

#include <stdlib.h>

struct tally {
    const struct profile *profile;
    struct category_times times;
    uint64_t total_ns;
};

static void add_time(struct tally *tally, profile_string category, uint64_t ns)
{
    struct category_times *times = &tally->times;
    size_t index = 0;

    if (!ns)
        return;
    while (index < times->count && times->items[index].category != category)
        index++;
    if (index == times->count) {
        times->items = allocate_next(times->items, times->count++, sizeof *times->items);
        times->items[index].category = category;
    }
    times->items[index].ns += ns;
    tally->total_ns += ns;
}

static void add_share(void *context, const struct time_share *share)
{
    struct tally *tally = context;
    add_time(tally, tally->profile->nodes[share->node].category, share->figures.self_ns);
}

static int longest_first(const void *left, const void *right)
{
    return ARRAY_COMPARE(((const struct category_time *)right)->ns,
                         ((const struct category_time *)left)->ns);
}

static struct period slow_call_period(const struct profile *profile, const struct time_map *map,
                                      const struct profile_slow_call *call)
{
    const struct profile_process *process =
        &profile->processes[profile->latencies[call->latency].process];
    uint64_t start_ns = add_known(axis_offset(&map->axis, process), call->start_ns);

    return (struct period){start_ns, add_known(start_ns, call->duration_ns)};
}

static bool is_thread_of(const struct profile *profile, const struct profile_thread *thread,
                         const struct profile_slow_call *call)
{
    return thread->process == profile->latencies[call->latency].process &&
           (thread->tid ? thread->tid == call->tid : thread->name == call->thread_name);
}

/* Flags the nodes that can have had the call's time, and gives the category of the function. A
 * thread that is not there by its id has been folded with its namesakes. */
static profile_string find_nodes(const struct profile *profile,
                                 const struct profile_slow_call *call, bool *wanted)
{
    const struct profile_site *site = &profile->sites[profile->latencies[call->latency].site];
    profile_string category = site->category;
    bool is_folded = true;

    for (size_t index = 0; index < profile->thread_count; index++)
        if (profile->threads[index].tid && is_thread_of(profile, &profile->threads[index], call))
            is_folded = false;
    for (size_t index = 0; index < profile->node_count; index++) {
        const struct profile_node *node = &profile->nodes[index];
        const struct profile_thread *thread = &profile->threads[node->thread];
        if (!is_thread_of(profile, thread, call) || is_folded != !thread->tid)
            continue;

        bool is_own = profile->sites[node->site].name == site->name;
        wanted[index] = is_own || site->kind == PROFILE_SITE_SPAN ||
                        (node->parent != PROFILE_NO_PARENT && wanted[node->parent]);
        if (is_own && !category)
            category = node->category;
    }
    return category;
}

static void scale_to(struct tally *tally, uint64_t whole_ns)
{
    uint64_t passed_ns = 0, given_ns = 0;

    for (size_t index = 0; index < tally->times.count; index++) {
        uint64_t *ns = &tally->times.items[index].ns;
        passed_ns += *ns;
        *ns = scaled(whole_ns, passed_ns, tally->total_ns) - given_ns;
        given_ns += *ns;
    }
}

struct category_times slow_call_categories(const struct profile *profile,
                                           const struct time_map *map, uint32_t slow_call)
{
    const struct profile_slow_call *call = &profile->slow_calls[slow_call];
    struct tally tally = {.profile = profile};

    for (size_t index = 0; index < profile->slow_part_count; index++)
        if (profile->slow_parts[index].slow_call == slow_call)
            add_time(&tally, profile->slow_parts[index].category, profile->slow_parts[index].ns);
    if (!tally.total_ns) {
        bool *wanted = allocate(profile->node_count, sizeof *wanted);
        profile_string category = find_nodes(profile, call, wanted);

        time_shares_visit_period(map, slow_call_period(profile, map, call), wanted, add_share,
                                 &tally);
        if (!tally.total_ns)
            add_time(&tally, category, call->duration_ns);
        free(wanted);
    }
    scale_to(&tally, call->duration_ns);
    allocate_sort(tally.times.items, tally.times.count, sizeof *tally.times.items, longest_first);
    return tally.times;
}
