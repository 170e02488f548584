#include "cli/arithmetic/subtract.h"

#include "cli/arithmetic/subtract_nodes.h"
#include "cli/arithmetic/trim.h"
#include "cli/base/allocate.h"

#include <stdlib.h>

static void subtract_spans(const struct counterparts *match)
{
    for (size_t index = 0; index < match->earlier->span_count; index++) {
        const struct profile_span *earlier = &match->earlier->spans[index];
        if (match->map.spans[index] == NO_COUNTERPART)
            continue;
        struct profile_span *span = &match->later->spans[match->map.spans[index]];
        span->calls = subtract_known(span->calls, earlier->calls);
        span->total_ns = subtract_known(span->total_ns, earlier->total_ns);
    }
}

/* ---- Latencies ---- */

static void subtract_buckets(const struct counterparts *match)
{
    struct profile *later = match->later;
    size_t count = 0;

    for (size_t index = 0; index < match->earlier->bucket_count; index++) {
        if (match->map.buckets[index] == NO_COUNTERPART)
            continue;
        uint64_t *calls = &later->buckets[match->map.buckets[index]].calls;
        *calls = subtract_known(*calls, match->earlier->buckets[index].calls);
    }
    for (size_t index = 0; index < later->bucket_count; index++)
        if (later->buckets[index].calls)
            later->buckets[count++] = later->buckets[index];
    later->bucket_count = count;
}

/* The shortest and the longest call may have been among those that were taken away. */
static void narrow_extremes(struct profile *later)
{
    struct profile_latency *bounds = allocate(later->latency_count, sizeof *bounds);

    for (size_t index = 0; index < later->bucket_count; index++) {
        const struct profile_bucket *bucket = &later->buckets[index];
        struct profile_latency *bound = &bounds[bucket->latency];

        bound->min_ns = bound->calls ? smaller_of(bound->min_ns, bucket->low_ns) : bucket->low_ns;
        bound->max_ns = larger_of(bound->max_ns, bucket->high_ns);
        bound->calls += bucket->calls;
    }
    for (size_t index = 0; index < later->latency_count; index++) {
        struct profile_latency *latency = &later->latencies[index];
        if (!bounds[index].calls)
            continue;
        latency->max_ns = smaller_of(latency->max_ns, bounds[index].max_ns);
        latency->min_ns =
            smaller_of(larger_of(latency->min_ns, bounds[index].min_ns), latency->max_ns);
    }
    free(bounds);
}

static void subtract_latencies(const struct counterparts *match)
{
    struct profile *later = match->later;
    bool *dropped = allocate(later->latency_count, sizeof *dropped);

    for (size_t index = 0; index < match->earlier->latency_count; index++) {
        if (match->map.latencies[index] == NO_COUNTERPART)
            continue;
        uint64_t *calls = &later->latencies[match->map.latencies[index]].calls;
        *calls = subtract_known(*calls, match->earlier->latencies[index].calls);
    }
    subtract_buckets(match);
    narrow_extremes(later);
    for (size_t index = 0; index < later->latency_count; index++)
        dropped[index] = !later->latencies[index].calls;
    profile_drop_rows(later, PROFILE_TABLE(latencies), dropped);
    free(dropped);
}

/* ---- Processes ---- */

/* The timeline starts anew where the earlier one ended. */
static void subtract_processes(const struct counterparts *match)
{
    struct period *kept = allocate(match->later->process_count, sizeof *kept);

    for (size_t index = 0; index < match->later->process_count; index++)
        kept[index].end_ns = UINT64_MAX;
    for (size_t index = 0; index < match->earlier->process_count; index++) {
        const struct profile_process *earlier = &match->earlier->processes[index];
        uint32_t at = match->map.processes[index];
        if (at == NO_COUNTERPART)
            continue;

        struct profile_process *later = &match->later->processes[at];
        kept[at].start_ns = earlier->duration_ns;
        later->overlaps = subtract_known(later->overlaps, earlier->overlaps);
        for (int kind = 0; kind < PROFILE_LOSS_KINDS; kind++)
            later->lost[kind] = subtract_known(later->lost[kind], earlier->lost[kind]);
    }
    trim_timelines(match->later, kept);
    free(kept);
}

void subtract_profile(struct profile *later, const struct profile *earlier)
{
    struct counterparts match = counterparts_find(later, earlier);

    subtract_nodes(&match);
    subtract_spans(&match);
    subtract_latencies(&match);
    subtract_processes(&match);
    profile_map_free(&match.map);
}
