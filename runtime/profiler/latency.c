#include "runtime/profiler/latency.h"

#include <string.h>

enum { CALLS_BEFORE_QUICK = 64 };

_Static_assert(RECORDING_QUICK_BUCKETS == 8 * (__builtin_ctz(LATENCY_QUICK_TICKS) - 2),
               "quick counts must cover the quick calls");

uint8_t latency_quick_buckets[LATENCY_QUICK_TICKS];

/* From a site's record to its latency's. */
static struct table *latencies;

static struct recording_latency *latency_of(recording_ref site)
{
    recording_ref known = table_get(&latencies, site, 0);
    if (known)
        return records_at(known);

    struct recording_latency *latency =
        table_reserve(&latencies, &profiler_arena) ? records_take(sizeof *latency) : NULL;
    if (!latency)
        return NULL;
    latency->min = UINT64_MAX;
    latency->site = site;
    latency->previous = records.header->latencies;
    records_publish(&records.header->latencies, latency);
    table_set(&latencies, &profiler_arena, site, 0, records_ref(latency));
    return latency;
}

static recording_ref make_histogram(struct profiler *profiler, recording_ref site)
{
    struct recording_latency *latency = latency_of(site);
    struct recording_histogram *histogram =
        latency && table_reserve(&profiler->histograms, &profiler_arena)
            ? profiler_take(profiler, sizeof *histogram)
            : NULL;
    if (!histogram)
        return 0;

    histogram->latency = records_ref(latency);
    histogram->previous = latency->histograms;
    records_publish(&latency->histograms, histogram);
    table_set(&profiler->histograms, &profiler_arena, site, 0, records_ref(histogram));
    return records_ref(histogram);
}

static void make_quick_counts(struct profiler *profiler, struct recording_histogram *histogram)
{
    uint64_t *quick = profiler_take(profiler, RECORDING_QUICK_BUCKETS * sizeof *quick);

    for (uint32_t at = 0;
         at < RECORDING_QUICK_BUCKETS && !latency_quick_buckets[LATENCY_QUICK_TICKS - 1]; at++)
        memset(latency_quick_buckets + recording_bucket_start(at), (int)at,
               recording_bucket_start(at + 1) - recording_bucket_start(at));
    if (quick)
        records_publish(&histogram->quick, quick);
}

static bool wants_quick_counts(const struct recording_histogram *histogram)
{
    return !histogram->quick && histogram->early_calls >= CALLS_BEFORE_QUICK;
}

static bool needs_lock(struct view view, const struct recording_histogram *histogram,
                       uint64_t ticks, uint32_t group)
{
    const struct recording_latency *latency = histogram ? at(view, histogram->latency) : NULL;

    if (latency && (ticks < LOAD(latency->min) || ticks > LOAD(latency->slow_above)))
        return true;
    return (!histogram || !histogram->groups[group] || wants_quick_counts(histogram)) &&
           records_has_room();
}

/* Makes what the call's count needs, and notes it if it is an extreme. Returns the histogram. */
static recording_ref prepare_for(struct profiler *profiler, recording_ref site,
                                 const struct ended_call *call, uint32_t group)
{
    recording_ref ref = table_get(&profiler->histograms, site, 0);

    ASSERT_LOCKED();
    if (!ref && !(ref = make_histogram(profiler, site)))
        return 0;

    struct recording_histogram *histogram = records_at(ref);
    struct recording_latency *latency = records_at(histogram->latency);
    if (!histogram->groups[group]) {
        uint64_t *counts = profiler_take(profiler, RECORDING_GROUP_BUCKETS * sizeof *counts);

        if (counts)
            records_publish(&histogram->groups[group], counts);
    }
    if (wants_quick_counts(histogram))
        make_quick_counts(profiler, histogram);
    STORE(latency->min, smaller_of(latency->min, call->ticks));
    STORE(latency->max, larger_of(latency->max, call->ticks));
    if (call->ticks > latency->slow_above)
        slow_calls_add(profiler, latency, call);
    return ref;
}

static void renew_quick_range(struct view view, const struct recording_histogram *histogram,
                              struct recording_node *node)
{
    const struct recording_latency *latency = at(view, histogram->latency);
    uint64_t end = smaller_of(LOAD(latency->slow_above) + 1, LATENCY_QUICK_TICKS);
    uint64_t min = smaller_of(LOAD(latency->min), end);

    STORE(node->quick_counts, histogram->quick);
    STORE(node->quick_lengths, (uint32_t)((end - min) << 16 | min));
}

void latency_add(struct profiler *profiler, struct view view, struct recording_node *node,
                 const struct ended_call *call)
{
    uint32_t bucket = (uint32_t)smaller_of(recording_bucket(call->ticks), RECORDING_BUCKETS - 1);
    uint32_t group = bucket / RECORDING_GROUP_BUCKETS;
    recording_ref ref = table_get(&profiler->histograms, node->site, 0);
    struct hold hold;

    if (needs_lock(view, ref ? at(view, ref) : NULL, call->ticks, group) &&
        profiler_lock(profiler, &hold)) {
        ref = prepare_for(profiler, node->site, call, group);
        profiler_unlock(profiler, &hold);
    }

    struct recording_histogram *histogram = at(view, ref);
    if (!ref || !histogram->groups[group]) {
        __atomic_add_fetch(&view.thread->lost[PROFILE_LOST_LATENCIES], 1, __ATOMIC_RELAXED);
        return;
    }
    profiler_add((uint64_t *)at(view, histogram->groups[group]) + bucket % RECORDING_GROUP_BUCKETS,
                 1);
    if (histogram->quick) {
        renew_quick_range(view, histogram, node);
    } else {
        histogram->early_calls += call->frame && call->ticks < LATENCY_QUICK_TICKS;
    }
}

void latency_forget_all(void)
{
    latencies = NULL;
    slow_calls_forget_all();
}
