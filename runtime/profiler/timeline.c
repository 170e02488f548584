#include "runtime/profiler/timeline.h"

#include "runtime/base/clock.h"
#include "runtime/base/message.h"
#include "runtime/base/settings.h"

#include <string.h>

enum {
    CHUNK_SIZE = sizeof(struct recording_chunk),
    CHUNK_EVENTS = RECORDING_PER_CHUNK(sizeof(struct recording_event)),
    LONG_SCOPE_NS = 500000,
    MAX_PAUSES = 1 << 20,
};

_Static_assert(TIMELINE_LONGEST_TEXT <= (CHUNK_EVENTS - 1) * sizeof(struct recording_event),
               "a mark must fit");

#define COARSER "; its shortest events are dropped, and still count in every total"

uint64_t timeline_threshold = INT64_MAX;
static uint64_t granularity = UINT64_MAX, long_scope = UINT64_MAX;

static struct timeline {
    uint64_t bytes;
    recording_ref spare;
    uint32_t pause_count;
    struct size_class {
        struct recording_chunk *oldest;
        uint64_t events;
    } classes[RECORDING_CLASSES];
} timeline;

void timeline_start(void)
{
    granularity = clock_ticks(settings.granularity_ns);
    long_scope = clock_ticks(LONG_SCOPE_NS);
    timeline_threshold = granularity < long_scope ? granularity : long_scope;
}

static void drop_lowest_class(void)
{
    struct recording_header *header = records.header;
    const struct size_class *dropped = &timeline.classes[header->lowest_class];
    recording_ref newest = header->classes[header->lowest_class];

    header->classes[header->lowest_class] = 0;
    __atomic_store_n(&header->lowest_class, header->lowest_class + 1, __ATOMIC_SEQ_CST);
    if (newest) {
        records_count_loss(PROFILE_LOST_TIMELINE, dropped->events);
        dropped->oldest->previous = timeline.spare;
        timeline.spare = newest;
    }
    message_cap(PROFILE_LOST_TIMELINE,
                records.timeline_bytes < settings.buffer_bytes
                    ? "the timeline has filled its share of the address space (ulimit -v)" COARSER
                    : "the timeline has reached TTRACE_BUFFER" COARSER);
}

/* NULL if there is no room, or if making room has dropped this very class. */
static struct recording_chunk *new_chunk(uint32_t size_class)
{
    struct recording_chunk *chunk;

    if (!timeline.spare && timeline.bytes + CHUNK_SIZE <= records.timeline_bytes) {
        chunk = records_take(CHUNK_SIZE);
        timeline.bytes += chunk ? CHUNK_SIZE : 0;
        return chunk;
    }
    while (!timeline.spare && records.header->lowest_class <= size_class)
        drop_lowest_class();
    if (records.header->lowest_class > size_class)
        return NULL;
    chunk = records_at(timeline.spare);
    timeline.spare = chunk->previous;
    chunk->count = 0;
    return chunk;
}

static struct recording_event *events_of(struct recording_chunk *chunk)
{
    return (struct recording_event *)chunk->records;
}

static bool append(struct recording_chunk *chunk, const struct recording_event *event,
                   const char *text)
{
    size_t first = chunk ? chunk->count : CHUNK_EVENTS;
    size_t place = first + (text ? (event->self + sizeof *event - 1) / sizeof *event : 0);

    if (place >= CHUNK_EVENTS)
        return false;
    if (text)
        memcpy(&events_of(chunk)[first], text, event->self);
    events_of(chunk)[place] = *event;
    __atomic_store_n(&chunk->count, place + 1, __ATOMIC_RELEASE);
    return true;
}

static void file_event(struct profiler *profiler, const struct recording_event *event,
                       const char *text)
{
    uint32_t size_class = recording_class(event->ticks);
    recording_ref *head = &records.header->classes[size_class];

    ASSERT_LOCKED();
    if (!append(*head ? records_at(*head) : NULL, event, text)) {
        struct recording_chunk *chunk =
            size_class < records.header->lowest_class ? NULL : new_chunk(size_class);
        if (!chunk) {
            profiler_count_loss(profiler, PROFILE_LOST_TIMELINE);
            return;
        }
        if (!(chunk->previous = *head))
            timeline.classes[size_class].oldest = chunk;
        append(chunk, event, text);
        records_publish(head, chunk);
    }
    timeline.classes[size_class].events++;
}

static void empty_inbox(struct profiler *profiler)
{
    struct recording_chunk *inbox = profiler->inbox;

    if (!inbox && records.timeline_bytes >= CHUNK_SIZE && (inbox = records_take(CHUNK_SIZE))) {
        inbox->previous = records.header->inboxes;
        records_publish(&records.header->inboxes, inbox);
        profiler->inbox = inbox;
    }
    /* An event is filed before it leaves the inbox: after a kill it may be in both, not in none. */
    while (inbox && inbox->count) {
        file_event(profiler, &events_of(inbox)[inbox->count - 1], NULL);
        __atomic_store_n(&inbox->count, inbox->count - 1, __ATOMIC_RELEASE);
    }
}

/* A signal handler that finds the inbox in use goes past it. */
static bool post(struct profiler *profiler, const struct recording_event *event)
{
    if (profiler->inbox_busy)
        return false;
    profiler->inbox_busy = true;
    __atomic_signal_fence(__ATOMIC_SEQ_CST);

    bool posted = append(profiler->inbox, event, NULL);
    __atomic_signal_fence(__ATOMIC_SEQ_CST);
    profiler->inbox_busy = false;
    return posted;
}

static void keep(struct profiler *profiler, const struct recording_event *event, const char *text,
                 uint64_t now)
{
    struct hold hold;

    if (recording_class(event->ticks) <
        __atomic_load_n(&records.header->lowest_class, __ATOMIC_RELAXED)) {
        profiler_count_loss(profiler, PROFILE_LOST_TIMELINE);
        return;
    }
    if (!text && !clock_wants_calibration(now) && post(profiler, event))
        return;
    if (!profiler_lock(profiler, &hold)) {
        records_count_loss(PROFILE_LOST_TIMELINE, 1);
        return;
    }
    clock_calibrate();
    if (!text && !profiler->inbox_busy)
        empty_inbox(profiler);
    file_event(profiler, event, text);
    profiler_unlock(profiler, &hold);
}

void timeline_add(struct profiler *profiler, const struct recording_event *event)
{
    if (!profiler->thread)
        return; /* a signal handler has forked, and this is the child */
    if (event->ticks >= long_scope)
        __atomic_add_fetch(&profiler->thread->long_ends, 1, __ATOMIC_RELEASE);
    /* A scope that lies wholly within a pause has no length, and is in no figure. An OpenMP
     * worker's has no site if no timed scope is around its region. */
    if (event->ticks >= granularity && (event->ticks || !clock_is_paused()) && event->site)
        keep(profiler, event, NULL, event->start + event->ticks);
}

void timeline_add_instant(struct profiler *profiler, const struct recording_event *event,
                          const char *text)
{
    if (profiler->thread)
        keep(profiler, event, text, event->start);
}

/* Past the cap on pauses, the timeline leaves them out, as the totals do. */
void timeline_add_pause(struct recording_gap gap)
{
    struct recording_pause *pause =
        timeline.pause_count < MAX_PAUSES ? records_take(sizeof *pause) : NULL;
    if (!pause)
        return;

    *pause = (struct recording_pause){gap, records.header->pauses};
    records_publish(&records.header->pauses, pause);
    timeline.pause_count++;
}

void timeline_forget(void)
{
    timeline = (struct timeline){0};
}
