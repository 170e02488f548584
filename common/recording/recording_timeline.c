/* Reads the timeline. Pauses are put back into it, so that it lines up with the wall clock. */
#include "common/recording/recording_access.h"

#include "common/base/array.h"

struct timeline {
    struct recording_access *access;
    struct recording_pause *pauses; /* newest first */
    size_t pause_count, pause_capacity;
    uint32_t lowest_class;
    uint64_t granularity_ns;
    bool with_events;
};

static void copy_pauses(struct timeline *timeline)
{
    struct recording_access *access = timeline->access;
    const struct recording_pause *pause;

    for (recording_ref ref = RECORDING_LOAD(access->header->pauses);
         ref && (pause = recording_visit(access, ref, sizeof *pause)); ref = pause->previous) {
        if (array_reserve(&timeline->pauses, &timeline->pause_capacity, timeline->pause_count + 1,
                          sizeof *pause))
            timeline->pauses[timeline->pause_count++] = *pause;
        else
            recording_fail(access, RECORDING_NO_MEMORY);
    }
}

/* What begins during a pause stands after it, and what ends during one stands before it. */
static uint64_t wall_ns(const struct timeline *timeline, uint64_t time, bool begins)
{
    size_t low = 0, high = timeline->pause_count;

    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (timeline->pauses[middle].at < time + begins)
            high = middle;
        else
            low = middle + 1;
    }
    uint64_t paused = low < timeline->pause_count ? timeline->pauses[low].ticks : 0;
    return recording_ns(recording_elapsed(timeline->access->header->start, time) + paused,
                        timeline->access->tick_ns);
}

static void add_event(struct timeline *timeline, const struct recording_event *from)
{
    struct recording_access *access = timeline->access;
    const struct recording_node *node = recording_at(access, from->node, sizeof *node);
    if (!node)
        return;

    struct profile_event event = {
        .start_ns = wall_ns(timeline, from->start, true),
        .end_ns = wall_ns(timeline, from->start + from->ticks, false),
        .self_ns = recording_ns(from->self, access->tick_ns),
        .process = access->process,
        .tid = from->tid,
    };
    if (event.end_ns < event.start_ns)
        event.end_ns = event.start_ns;
    event.site = recording_site(access, node->site);
    event.category = recording_text(access, node->category);
    event.detail = recording_text(access, node->detail);
    profile_add_event(access->profile, &event);
}

static void reverse(struct profile_event *events, size_t first, size_t end)
{
    for (; first + 1 < end; first++, end--) {
        struct profile_event event = events[first];
        events[first] = events[end - 1];
        events[end - 1] = event;
    }
}

/* The list has the newest first. The events are left oldest first, which is cheap to sort. */
static void read_chunks(struct timeline *timeline, recording_ref ref)
{
    struct recording_access *access = timeline->access;
    const struct recording_chunk *chunk;
    size_t first = access->profile->event_count;

    for (; ref && (chunk = recording_visit(access, ref, sizeof *chunk));
         ref = RECORDING_LOAD(chunk->previous)) {
        uint32_t count = RECORDING_LOAD(chunk->count);

        if (count > RECORDING_CHUNK_EVENTS) {
            recording_fail(access, RECORDING_DAMAGED);
            return;
        }
        while (count--) {
            struct recording_event event = chunk->events[count];

            if (recording_class(event.ticks) < timeline->lowest_class)
                access->profile->processes[access->process].lost[PROFILE_LOST_TIMELINE]++;
            else if (timeline->with_events)
                add_event(timeline, &event);
        }
    }
    reverse(access->profile->events, first, access->profile->event_count);
}

static void add_open_scopes(struct timeline *timeline, const struct recording_thread *thread)
{
    struct recording_access *access = timeline->access;
    uint64_t end = RECORDING_LOAD(thread->ended) ? RECORDING_LOAD(thread->last) : access->now;
    uint64_t inner_start = end;
    const struct recording_frame *frame;

    for (recording_ref ref = (recording_ref)RECORDING_LOAD(thread->state);
         ref && (frame = recording_visit(access, ref, sizeof *frame)) && frame->below;
         ref = frame->below) {
        struct recording_event event = {.start = RECORDING_LOAD(frame->start), .tid = thread->tid};

        event.ticks = recording_elapsed(event.start, end);
        event.self = recording_elapsed(event.start + RECORDING_LOAD(frame->children), inner_start);
        event.node = RECORDING_LOAD(frame->bill);
        inner_start = event.start;
        if (event.ticks && recording_ns(event.ticks, access->tick_ns) >= timeline->granularity_ns)
            add_event(timeline, &event);
    }
}

static void read_events(struct timeline *timeline)
{
    struct recording_access *access = timeline->access;
    const struct recording_thread *thread;

    for (uint32_t at = timeline->lowest_class; at < RECORDING_CLASSES; at++)
        read_chunks(timeline, RECORDING_LOAD(access->header->classes[at]));
    for (recording_ref ref = RECORDING_LOAD(access->header->threads);
         ref && (thread = recording_visit(access, ref, sizeof *thread)); ref = thread->previous)
        add_open_scopes(timeline, thread);
}

void recording_read_timeline(struct recording_access *access, bool with_events)
{
    struct profile_process *process = &access->profile->processes[access->process];
    struct timeline timeline = {
        .access = access,
        .lowest_class = RECORDING_LOAD(access->header->lowest_class),
        .with_events = with_events,
    };

    copy_pauses(&timeline);
    process->duration_ns = wall_ns(&timeline, access->now, true);
    if (timeline.lowest_class) {
        /* With every class dropped, nothing that fits in the run is long enough. */
        uint64_t lowest_ns = timeline.lowest_class < RECORDING_CLASSES
                                 ? recording_ns(1ULL << timeline.lowest_class, access->tick_ns)
                                 : process->duration_ns + 1;
        if (lowest_ns > process->granularity_ns)
            process->granularity_ns = lowest_ns;
    }
    timeline.granularity_ns = process->granularity_ns;
    read_chunks(&timeline, RECORDING_LOAD(access->header->inboxes));
    if (with_events)
        read_events(&timeline);
    array_free(timeline.pauses, timeline.pause_capacity, sizeof *timeline.pauses);
}
