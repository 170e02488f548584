#include "common/recording/read_latency.h"

#include "common/base/memory.h"
#include "common/recording/recording_latency.h"

#include <string.h>

#define OTHER_CATEGORIES "(other categories)"

struct reading {
    struct recording_access *access;
    const struct wall_clock *clock;
    uint64_t calls, counts[RECORDING_BUCKETS];
};

static void add_counts(struct reading *reading, recording_ref ref, size_t first, size_t buckets)
{
    const uint64_t *counts =
        ref ? recording_visit(reading->access, ref, buckets * sizeof *counts) : NULL;

    for (size_t at = 0; counts && at < buckets; at++) {
        uint64_t count = RECORDING_LOAD(counts[at]);

        reading->counts[first + at] += count;
        if (__builtin_add_overflow(reading->calls, count, &reading->calls))
            recording_fail(reading->access, RECORDING_DAMAGED);
    }
}

static void sum_histograms(struct reading *reading, recording_ref ref)
{
    struct recording_histogram histogram;

    reading->calls = 0;
    memset(reading->counts, 0, sizeof reading->counts);
    for (; RECORDING_GET(reading->access, histogram, ref, &histogram); ref = histogram.previous) {
        add_counts(reading, histogram.quick, 0, RECORDING_QUICK_BUCKETS);
        for (size_t group = 0; group < RECORDING_GROUPS; group++)
            add_counts(reading, histogram.groups[group], group * RECORDING_GROUP_BUCKETS,
                       RECORDING_GROUP_BUCKETS);
    }
}

/* A call is among the extremes before it is counted, and where the lock could not be had it is only
 * counted. So the extremes are moved into the first and the last bucket. */
static uint32_t add_latency(struct reading *reading, const struct recording_latency *from)
{
    struct recording_access *access = reading->access;
    uint32_t first = 0, last = RECORDING_BUCKETS - 1;

    while (!reading->counts[first])
        first++;
    while (!reading->counts[last])
        last--;

    uint64_t max = larger_of(from->max, recording_bucket_start(last));
    uint64_t min = smaller_of(smaller_of(from->min, recording_bucket_start(first + 1) - 1), max);
    uint32_t latency = profile_add_latency(
        access->profile, &(struct profile_latency){
                             access->process, recording_site(access, from->site), reading->calls,
                             recording_to_ns(access, min), recording_to_ns(access, max)});

    for (uint32_t at = first; at <= last; at++) {
        uint64_t low_ns = recording_to_ns(access, recording_bucket_start(at));
        uint64_t high_ns = recording_to_ns(access, recording_bucket_start(at + 1));

        if (reading->counts[at])
            profile_add_bucket(access->profile,
                               &(struct profile_bucket){latency, at, low_ns,
                                                        larger_of(high_ns, low_ns + 1),
                                                        reading->counts[at]});
    }
    return latency;
}

static profile_string detail_of(struct recording_access *access,
                                const struct recording_slow_call *call)
{
    if (!call->own_detail_length)
        return recording_text(access, call->detail);

    const char *bytes = recording_visit(access, call->own_detail, call->own_detail_length);
    return bytes ? profile_intern(access->profile, bytes, call->own_detail_length) : 0;
}

/* Rounding the running sum makes the parts add up. */
static void add_parts(struct recording_access *access, const struct recording_slow_call *from,
                      uint32_t call)
{
    uint64_t ticks = 0;

    for (size_t at = 0; at <= RECORDING_SLOW_PARTS && from->part_ticks[0]; at++) {
        bool is_rest = at == RECORDING_SLOW_PARTS;
        struct profile_slow_part part = {.slow_call = call, .ns = recording_to_ns(access, ticks)};

        ticks += smaller_of(is_rest ? UINT64_MAX : from->part_ticks[at], from->ticks - ticks);
        part.ns = recording_elapsed(part.ns, recording_to_ns(access, ticks));
        if (!part.ns)
            continue;
        part.category =
            is_rest ? profile_intern(access->profile, OTHER_CATEGORIES, sizeof OTHER_CATEGORIES - 1)
                    : recording_text(access, from->part_categories[at]);
        profile_add_slow_part(access->profile, &part);
    }
}

/* One that is rewritten meanwhile is left out. Its place is going to a longer call. */
static void add_slow_call(struct reading *reading, uint32_t latency, recording_ref ref,
                          uint64_t max)
{
    struct recording_access *access = reading->access;
    const uint64_t *ticks = ref ? recording_at(access, ref, sizeof *ticks) : NULL;
    uint64_t before = ticks ? RECORDING_LOAD(*ticks) : 0;
    struct recording_slow_call from;

    if (!before || before > max || !RECORDING_GET(access, slow_call, ref, &from))
        return;

    struct profile_slow_call call = {
        .latency = latency,
        .tid = from.tid,
        .start_ns = wall_clock_start(reading->clock, from.start),
        .duration_ns = recording_to_ns(access, before),
    };
    call.thread_name = recording_name(access, from.thread_name);
    call.detail = detail_of(access, &from);
    __atomic_thread_fence(__ATOMIC_ACQUIRE);
    if (RECORDING_LOAD(*ticks) == before)
        add_parts(access, &from, profile_add_slow_call(access->profile, &call));
}

void recording_read_latencies(struct recording_access *access, const struct wall_clock *clock)
{
    struct reading *reading = memory_resize(NULL, 0, sizeof *reading);
    struct recording_latency from;

    if (!reading) {
        recording_fail(access, RECORDING_NO_MEMORY);
        return;
    }
    reading->access = access;
    reading->clock = clock;
    for (recording_ref ref = access->header.latencies; RECORDING_GET(access, latency, ref, &from);
         ref = from.previous) {
        sum_histograms(reading, from.histograms);
        /* Once more, for extremes that cover what was counted. */
        if (!reading->calls || !RECORDING_GET(access, latency, ref, &from))
            continue;

        uint32_t latency = add_latency(reading, &from);
        for (size_t at = 0; at < RECORDING_SLOW_CALLS; at++)
            add_slow_call(reading, latency, from.slow_calls[at], from.max);
    }
    memory_resize(reading, sizeof *reading, 0);
}
