#include "cli/analysis/slowest.h"

#include "cli/arithmetic/call_categories.h"
#include "cli/base/allocate.h"
#include "cli/base/names.h"

#include <stdlib.h>

static bool is_long_enough(const struct slowest *slowest, uint64_t duration_ns)
{
    return slowest->count < SLOWEST_KEPT ||
           duration_ns > slowest->calls[SLOWEST_KEPT - 1].duration_ns;
}

/* Whether this profile has given the call already, perhaps from its timeline. */
static bool is_repeat(const struct slowest *slowest, const struct slow_call *call)
{
    for (size_t i = 0; i < slowest->count; i++) {
        const struct slow_call *kept = &slowest->calls[i];

        if (!kept->categories && kept->source.process == call->source.process &&
            kept->tid == call->tid && kept->name == call->name && kept->start_ns == call->start_ns)
            return true;
    }
    return false;
}

static void offer(struct slowest *slowest, const struct slow_source *source,
                  const struct profile_slow_call *from, struct slow_call_source place)
{
    const struct tree *tree = source->tree;
    const struct profile_process *process = &tree->profile->processes[place.process];
    struct slow_call call = {
        .start_ns = add_known(axis_offset(&source->map->axis, process), from->start_ns),
        .duration_ns = from->duration_ns,
        .name = tree_name(tree, tree->profile->sites[place.site].name),
        .process = tree_name_or(tree, process->name, name_intern("process")),
        .thread = tree_name_or(tree, from->thread_name, NULL),
        .detail = tree_name_or(tree, from->detail, NULL),
        .pid = process->pid,
        .tid = from->tid,
        .source = place,
    };
    if (is_repeat(slowest, &call))
        return;
    if (slowest->count == SLOWEST_KEPT)
        free(slowest->calls[--slowest->count].categories);
    else
        slowest->calls = allocate_next(slowest->calls, slowest->count, sizeof call);

    size_t at = slowest->count++;
    for (; at && slowest->calls[at - 1].duration_ns < call.duration_ns; at--)
        slowest->calls[at] = slowest->calls[at - 1];
    slowest->calls[at] = call;
}

void slowest_offer_recorded(struct slowest *slowest, const struct slow_source *source,
                            uint32_t index)
{
    const struct profile *profile = source->tree->profile;
    const struct profile_slow_call *call = &profile->slow_calls[index];
    const struct profile_latency *latency = &profile->latencies[call->latency];

    if (is_long_enough(slowest, call->duration_ns))
        offer(slowest, source, call,
              (struct slow_call_source){latency->process, latency->site, index, call->start_ns});
}

void slowest_offer_event(struct slowest *slowest, const struct slow_source *source,
                         const struct profile_event *event)
{
    struct profile_slow_call call = {.tid = event->tid,
                                     .detail = event->detail,
                                     .start_ns = event->start_ns,
                                     .duration_ns = event->end_ns - event->start_ns};

    if (is_long_enough(slowest, call.duration_ns))
        offer(slowest, source, &call,
              (struct slow_call_source){event->process, event->site, NO_SLOW_CALL, call.start_ns});
}

/* Makes a row of slow_calls for a call that was only on the timeline. */
static void add_to_profile(struct slow_call *call, const struct tree *tree)
{
    struct profile *profile = tree->profile;
    struct profile_slow_call row = {
        .latency = profile_add_latency(profile,
                                       &(struct profile_latency){
                                           .process = call->source.process,
                                           .site = call->source.site,
                                       }),
        .tid = call->tid,
        .start_ns = call->source.start_ns,
        .duration_ns = call->duration_ns,
    };

    for (size_t i = 0; i < profile->thread_count; i++)
        if (profile->threads[i].process == call->source.process &&
            profile->threads[i].tid == call->tid)
            row.thread_name = profile->threads[i].name;
    call->thread = tree_name_or(tree, row.thread_name, NULL);
    call->source.index = profile_add_slow_call(profile, &row);
    if (profile->failed)
        out_of_memory();
}

static void explain(struct slow_call *call, const struct slow_source *source)
{
    if (call->source.index == NO_SLOW_CALL)
        add_to_profile(call, source->tree);

    struct category_times times =
        slow_call_categories(source->tree->profile, source->map, call->source.index);
    call->categories = allocate(times.count, sizeof *call->categories);
    call->category_count = times.count;
    for (size_t i = 0; i < times.count; i++)
        call->categories[i] = (struct slow_share){tree_name(source->tree, times.items[i].category),
                                                  times.items[i].ns};
    if (!call->thread)
        call->thread = name_intern("thread");
    free(times.items);
}

void slowest_explain(struct slowest *slowest, const struct slow_source *source)
{
    for (size_t i = 0; i < slowest->count; i++)
        if (!slowest->calls[i].categories)
            explain(&slowest->calls[i], source);
}

void slowest_free(struct slowest *slowest)
{
    for (size_t i = 0; i < slowest->count; i++)
        free(slowest->calls[i].categories);
    free(slowest->calls);
    *slowest = (struct slowest){0};
}
