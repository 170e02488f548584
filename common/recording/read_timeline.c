#include "common/recording/read_timeline.h"

struct timeline {
    struct recording_access *access;
    const struct wall_clock *clock;
    uint32_t lowest_class;
    uint64_t granularity_ns;
    uint64_t dropped; /* events of a lower class that are still in an inbox */
};

/* Gives an event the names of the node that its `site` refers to. */
static void name_by_node(struct recording_access *access, struct recording_event *event)
{
    enum { NAMES_END = offsetof(struct recording_node, previous) };
    const struct recording_node *node = recording_at(access, event->site, NAMES_END);

    if (node) {
        event->site = node->site;
        event->category = node->category;
        event->detail = node->detail;
    }
}

static void add_instant(struct timeline *timeline, const struct recording_event *from,
                        const char *text)
{
    struct recording_access *access = timeline->access;
    struct profile_event event = {.process = access->process, .tid = from->tid, .is_part = true};

    event.start_ns = event.end_ns = wall_clock_start(timeline->clock, from->start);
    if (from->kind == RECORDING_EVENT_COUNTER) {
        event.self_ns = from->self;
        event.site = recording_site(access, from->site);
    } else {
        profile_string name = profile_intern(access->profile, text, from->self);

        event.site = profile_add_site(
            access->profile, &(struct profile_site){.name = name, .kind = PROFILE_SITE_MARK});
    }
    profile_add_event(access->profile, &event);
}

static void add_event(struct timeline *timeline, const struct recording_event *from)
{
    struct recording_access *access = timeline->access;
    struct profile_event event = {
        .start_ns = wall_clock_start(timeline->clock, from->start),
        .end_ns = wall_clock_end(timeline->clock, from->start + from->ticks),
        .self_ns = recording_to_ns(access, from->self),
        .process = access->process,
        .tid = from->tid,
    };

    event.end_ns = larger_of(event.end_ns, event.start_ns);
    /* A call's latency leaves pauses out, and its event does not. */
    event.is_part = from->kind == RECORDING_EVENT_PART ||
                    wall_clock_next_pause(timeline->clock, from->start) < from->start + from->ticks;
    if (from->giver && from->given_before >= 0 && from->given_before < 0x1p63F) {
        event.giver = from->giver;
        event.given_ns = wall_clock_start(
            timeline->clock, recording_elapsed((uint64_t)from->given_before, from->start));
    }
    event.site = recording_site(access, from->site);
    event.category = recording_text(access, from->category);
    event.detail = recording_text(access, from->detail);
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

/* Once a class is dropped, its chunks are reused for other events. */
static bool is_dropped(const struct timeline *timeline, uint32_t size_class)
{
    return size_class < RECORDING_LOAD(timeline->access->live_header->lowest_class);
}

/* The list has the newest first. The events are left oldest first, which is cheap to sort. */
static void read_chunks(struct timeline *timeline, recording_ref ref, uint32_t size_class)
{
    struct recording_access *access = timeline->access;
    const struct recording_chunk *chunk;
    size_t first = access->profile->event_count, count;
    size_t size = access->header.record_sizes[RECORDING_KIND(event)];

    for (; !is_dropped(timeline, size_class) &&
           (chunk = recording_chunk(access, ref, RECORDING_KIND(event), &count));
         ref = RECORDING_LOAD(chunk->previous)) {
        while (count--) {
            struct recording_event event;

            RECORDING_FROM_CHUNK(access, event, chunk, count, &event);
            if (access->header.format == 1)
                name_by_node(access, &event);
            if (event.kind == RECORDING_EVENT_MARK) {
                if (event.self > count * size)
                    break; /* the chunk is being reused */
                count -= (event.self + size - 1) / size;
            }
            if (recording_class(event.ticks) < timeline->lowest_class)
                timeline->dropped++;
            else if (access->source->with_events && event.kind < RECORDING_EVENT_COUNTER)
                add_event(timeline, &event);
            else if (access->source->with_events)
                add_instant(timeline, &event, (const char *)chunk->records + count * size);
        }
    }
    reverse(access->profile->events, first, access->profile->event_count);
}

/* An event is filed before it leaves its inbox, so in this order none is missed. */
static void read_finished_events(struct timeline *timeline)
{
    struct recording_access *access = timeline->access;
    size_t first = access->profile->event_count;
    uint64_t visited = access->visited;

    do {
        profile_shorten(access->profile, PROFILE_TABLE(events), first);
        access->visited = visited;
        timeline->dropped = 0;
        timeline->lowest_class = RECORDING_LOAD(access->live_header->lowest_class);
        read_chunks(timeline, RECORDING_LOAD(access->live_header->inboxes), UINT32_MAX);
        for (uint32_t at = timeline->lowest_class;
             at < RECORDING_CLASSES && access->source->with_events; at++)
            read_chunks(timeline, RECORDING_LOAD(access->live_header->classes[at]), at);
    } while (timeline->lowest_class < RECORDING_CLASSES &&
             is_dropped(timeline, timeline->lowest_class));
}

static void add_open_scopes(struct timeline *timeline, const struct recording_thread *thread)
{
    struct recording_access *access = timeline->access;
    uint64_t now = thread->ended ? thread->last : access->now;
    uint64_t end = recording_innermost_end(access, thread, now), inner_start = end;
    struct recording_frame frame;

    for (recording_ref ref = (recording_ref)thread->state;
         RECORDING_GET(access, frame, ref, &frame) && frame.below; ref = frame.below) {
        struct recording_event event = {
            .start = frame.start,
            .ticks = recording_elapsed(frame.start, end),
            .self = recording_elapsed(frame.start + frame.children, inner_start),
            .site = frame.self_node,
            .tid = thread->tid,
            .kind = RECORDING_EVENT_PART,
        };

        inner_start = event.start + (now - end);
        end = now;
        if (!event.ticks || recording_to_ns(access, event.ticks) < timeline->granularity_ns)
            continue;
        name_by_node(access, &event);
        if (event.site)
            add_event(timeline, &event);
    }
}

void recording_read_timeline(struct recording_access *access, const struct wall_clock *clock)
{
    struct profile_process *process = &access->profile->processes[access->process];
    struct timeline timeline = {.access = access, .clock = clock};
    struct recording_thread thread;

    read_finished_events(&timeline);
    process->lost[PROFILE_LOST_TIMELINE] += timeline.dropped;
    process->duration_ns = wall_clock_start(clock, access->now);
    if (timeline.lowest_class) {
        /* With every class dropped, nothing that fits in the run is long enough. */
        uint64_t lowest_ns = timeline.lowest_class < RECORDING_CLASSES
                                 ? recording_to_ns(access, 1ULL << timeline.lowest_class)
                                 : process->duration_ns + 1;
        process->granularity_ns = larger_of(process->granularity_ns, lowest_ns);
    }
    timeline.granularity_ns = process->granularity_ns;
    for (recording_ref ref = access->source->with_events ? access->header.threads : 0;
         RECORDING_GET(access, thread, ref, &thread); ref = thread.previous)
        add_open_scopes(&timeline, &thread);
}
