#include "runtime/profiler/slow_calls.h"

#include "runtime/base/text.h"
#include "runtime/profiler/call_categories.h"
#include "runtime/recording/names.h"

#include <string.h>

enum { MOST_SLOW_CALLS = 1 << 17, MOST_HELD_DETAILS = 16 };

/* It is in use while its frame has FRAME_HOLDS_DETAIL. */
struct held_detail {
    struct held_detail *next;
    const struct recording_frame *frame;
    uint32_t length;
    char bytes[NAMES_MAX_TEXT];
};

static uint32_t slow_call_count;

static struct held_detail *held_for(const struct profiler *profiler,
                                    const struct recording_frame *frame)
{
    struct held_detail *held = profiler->held_details;

    while (held && held->frame != frame)
        held = held->next;
    return held;
}

static struct held_detail *take_held(struct profiler *profiler)
{
    struct held_detail *held = profiler->held_details;
    size_t count = 0;
    struct hold hold;

    for (; held; held = held->next, count++)
        if (!held->frame || !(held->frame->marks & FRAME_HOLDS_DETAIL))
            return held;
    if (count >= MOST_HELD_DETAILS || !profiler_lock(profiler, &hold))
        return NULL;
    if ((held = arena_take(&profiler_arena, sizeof *held))) {
        held->next = profiler->held_details;
        profiler->held_details = held;
    }
    profiler_unlock(profiler, &hold);
    return held;
}

void slow_calls_hold_detail(struct profiler *profiler, const char *text)
{
    struct recording_frame *frame = profiler_top(profiler);
    struct held_detail *held = held_for(profiler, frame);
    size_t length = text_fit(text, NAMES_MAX_TEXT);

    if (!held && !(held = take_held(profiler)))
        return;
    frame->marks |= FRAME_HOLDS_DETAIL;
    held->frame = frame;
    __atomic_signal_fence(__ATOMIC_SEQ_CST);
    memcpy(held->bytes, text, length);
    held->length = (uint32_t)length;
}

static void set_detail(struct recording_slow_call *record, const struct profiler *profiler,
                       const struct recording_frame *frame)
{
    const struct held_detail *held =
        frame && frame->marks & FRAME_HOLDS_DETAIL ? held_for(profiler, frame) : NULL;

    record->detail = frame ? records_node(frame->self_node)->detail : 0;
    record->own_detail_length = 0;
    if (held && !record->own_detail) {
        const char *bytes = records_take(NAMES_MAX_TEXT);
        record->own_detail = bytes ? records_ref(bytes) : 0;
    }
    if (held && record->own_detail) {
        memcpy(records_at(record->own_detail), held->bytes, held->length);
        record->own_detail_length = held->length;
    }
}

static void set_parts(struct recording_slow_call *record, const struct profiler *profiler,
                      const struct ended_call *call)
{
    struct spent_part parts[RECORDING_SLOW_PARTS];
    /* Of a call that was suspended, only the time since it was resumed is accounted for. */
    size_t count = call->frame && !(call->frame->marks & FRAME_RESUMED)
                       ? call_categories(profiler, call->frame, call->ticks, parts)
                       : 0;
    bool ok = true;

    for (size_t at = 0; at < count; at++)
        record->part_categories[at] = names_category_record(parts[at].category, &ok);
    for (size_t at = 0; at < RECORDING_SLOW_PARTS; at++)
        record->part_ticks[at] = ok && at < count ? parts[at].ticks : 0;
}

/* The record of the shortest call, or NULL. *count is how many there are. */
static struct recording_slow_call *shortest_of(const struct recording_latency *latency,
                                               size_t *count)
{
    struct recording_slow_call *shortest = NULL;

    for (*count = 0; *count < RECORDING_SLOW_CALLS && latency->slow_calls[*count]; ++*count) {
        struct recording_slow_call *record = records_at(latency->slow_calls[*count]);

        if (!shortest || record->ticks < shortest->ticks)
            shortest = record;
    }
    return shortest;
}

static bool has_room_after(size_t count)
{
    return count < RECORDING_SLOW_CALLS && slow_call_count < MOST_SLOW_CALLS && records_has_room();
}

static void fill(struct recording_slow_call *record, const struct profiler *profiler,
                 const struct ended_call *call)
{
    __atomic_store_n(&record->ticks, 0, __ATOMIC_RELAXED);
    __atomic_thread_fence(__ATOMIC_RELEASE);
    record->start = call->start;
    record->tid = profiler->tid;
    memcpy(record->thread_name, profiler->thread->name, RECORDING_NAME_SIZE);
    set_detail(record, profiler, call->frame);
    set_parts(record, profiler, call);
    __atomic_store_n(&record->ticks, call->ticks, __ATOMIC_RELEASE);
}

void slow_calls_add(struct profiler *profiler, struct recording_latency *latency,
                    const struct ended_call *call)
{
    size_t count;
    struct recording_slow_call *shortest = shortest_of(latency, &count);
    struct recording_slow_call *added = has_room_after(count) ? records_take(sizeof *added) : NULL;

    ASSERT_LOCKED();
    if (added) {
        fill(added, profiler, call);
        records_publish(&latency->slow_calls[count], added);
        slow_call_count++;
    } else if (shortest && shortest->ticks < call->ticks) {
        fill(shortest, profiler, call);
    }
    shortest = shortest_of(latency, &count);
    if (!has_room_after(count))
        __atomic_store_n(&latency->slow_above, shortest ? shortest->ticks : latency->max,
                         __ATOMIC_RELAXED);
}

void slow_calls_forget_all(void)
{
    slow_call_count = 0;
}
