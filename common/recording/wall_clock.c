#include "common/recording/wall_clock.h"

#include "common/base/array.h"
#include "common/base/search.h"

static void add_gap(struct wall_clock *clock, struct recording_access *access,
                    struct recording_gap gap)
{
    if (recording_reserve(access, &clock->gaps, &clock->capacity, clock->count + 1, sizeof gap))
        clock->gaps[clock->count++] = gap;
}

static int compare_gaps(const void *left, const void *right)
{
    const struct recording_gap *a = left, *b = right;
    return a->at != b->at ? ARRAY_COMPARE(a->at, b->at) : ARRAY_COMPARE(a->ticks, b->ticks);
}

void wall_clock_read(struct wall_clock *clock, struct recording_access *access)
{
    const struct recording_header *header = &access->header;
    struct recording_pause pause;

    *clock = (struct wall_clock){.access = access};
    for (recording_ref ref = header->pauses; RECORDING_GET(access, pause, ref, &pause);
         ref = pause.previous)
        add_gap(clock, access, pause.gap);
    for (size_t at = 0; at < smaller_of(header->outside_gap_count, RECORDING_OUTSIDE_GAPS); at++)
        add_gap(clock, access, header->outside_gaps[at]);
    if (!array_sort(clock->gaps, clock->count, sizeof *clock->gaps, compare_gaps))
        recording_fail(access, RECORDING_NO_MEMORY);
}

void wall_clock_free(struct wall_clock *clock)
{
    array_free(clock->gaps, clock->capacity, sizeof *clock->gaps);
}

static size_t gaps_up_to(const struct wall_clock *clock, uint64_t time)
{
    return SEARCH_COUNT_UP_TO(clock->gaps, clock->count, at, time);
}

static uint64_t wall_ns(const struct wall_clock *clock, uint64_t time, size_t gaps)
{
    const struct recording_header *header = &clock->access->header;
    uint64_t paused =
        gaps ? recording_elapsed(header->paused_before_start, clock->gaps[gaps - 1].ticks) : 0;

    return recording_to_ns(clock->access, recording_elapsed(header->start, time) + paused);
}

uint64_t wall_clock_start(const struct wall_clock *clock, uint64_t time)
{
    return wall_ns(clock, time, gaps_up_to(clock, time));
}

uint64_t wall_clock_end(const struct wall_clock *clock, uint64_t time)
{
    return wall_ns(clock, time, time ? gaps_up_to(clock, time - 1) : 0);
}

uint64_t wall_clock_next_pause(const struct wall_clock *clock, uint64_t time)
{
    size_t next = gaps_up_to(clock, time);
    return next < clock->count ? clock->gaps[next].at : UINT64_MAX;
}
