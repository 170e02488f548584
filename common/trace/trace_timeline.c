/* The events of a trace's timeline, as every viewer takes them: in order, and strictly nested. */
#include "common/base/array.h"
#include "common/base/memory.h"
#include "common/trace/trace_output.h"

/* Perfetto puts what lies deeper at the top of the track. */
enum { DEEPEST = 255 };

/* The slices of one thread that are open. */
struct track {
    uint32_t process, tid;
    uint64_t written_tid;
    size_t depth;
    struct open_slice {
        uint64_t end_ns;
        uint64_t limit_ns; /* where its children must end */
        uint32_t event;
    } open[DEEPEST];
};

/* Closes the slices that are over by then, and returns the event of the innermost other one. */
static uint32_t slice_around(struct track *track, uint64_t ns)
{
    while (track->depth && track->open[track->depth - 1].end_ns <= ns)
        track->depth--;
    return track->depth ? track->open[track->depth - 1].event : NO_SLICE;
}

/* Opens a slice for the event, cut to fit its parent, and returns its end. */
static uint64_t nest(struct track *track, const struct profile_event *event, uint32_t index)
{
    uint64_t end = event->end_ns > event->start_ns ? event->end_ns : event->start_ns;
    if (track->depth)
        end = smaller_of(end, track->open[track->depth - 1].limit_ns);

    /* Viewers read a duration as a double and cut off what is left of a nanosecond, so one that is
     * no whole number of microseconds may come out a nanosecond short. */
    track->open[track->depth++] =
        (struct open_slice){end, (end - event->start_ns) % 1000 ? end - 1 : end, index};
    return end;
}

static void put_scope(struct trace_output *out, const struct track *track,
                      const struct profile_event *event, uint64_t end_ns)
{
    uint64_t duration = end_ns - event->start_ns;

    put_slice(out, event->process, track->written_tid, event->start_ns, duration);
    put_text(out, out->profile->sites[event->site].name);
    put(out, "\",\"cat\":\"");
    put_category(out, event->category);
    put(out, "\",\"args\":{\"self_us\":");
    put_microseconds(out, smaller_of(event->self_ns, duration));
    if (event->detail) {
        put(out, ",\"detail\":\"");
        put_text(out, event->detail);
        put(out, "\"");
    }
    put(out, "}}");
}

/* Opens an event that has no duration, up to the end of its name. */
static void put_moment(struct trace_output *out, const struct track *track,
                       const struct profile_event *event, char phase, uint64_t ns)
{
    put_event(out, phase, event->process, track->written_tid);
    put_time(out, event->process, ns);
    put(out, ",\"name\":\"");
    put_text(out, out->profile->sites[event->site].name);
}

static void put_span_end(struct trace_output *out, const struct track *track,
                         const struct profile_event *event, char phase, uint64_t ns)
{
    put_moment(out, track, event, phase, ns);
    put(out, "\",\"cat\":\"span\",\"id\":");
    put_number(out, (uint64_t)(event - out->profile->events) + 1);
    put(out, "}");
}

/* JSON has no number for infinity or NaN. They are told by their bits, since the program may have
 * asked for a signal on comparing one. */
static void put_counter(struct trace_output *out, const struct track *track,
                        const struct profile_event *event)
{
    const uint64_t exponent_bits = UINT64_C(0x7ff) << 52;

    if ((event->self_ns & exponent_bits) == exponent_bits)
        return;
    put_moment(out, track, event, 'C', event->start_ns);
    put(out, "\",\"args\":{\"value\":");
    put_double(out, event->value);
    put(out, "}}");
}

static struct nested put_one(struct trace_output *out, struct track *track, uint32_t index)
{
    const struct profile_event *event = &out->profile->events[index];
    enum profile_site_kind kind = out->profile->sites[event->site].kind;
    struct nested nested = {.parent = slice_around(track, event->start_ns)};

    if (kind == PROFILE_SITE_COUNTER) {
        put_counter(out, track, event);
    } else if (kind == PROFILE_SITE_MARK) {
        put_moment(out, track, event, 'i', event->start_ns);
        put(out, "\",\"cat\":\"mark\",\"s\":\"t\"}");
    } else if (kind == PROFILE_SITE_SPAN && event->end_ns >= event->start_ns) {
        put_span_end(out, track, event, 'b', event->start_ns);
        put_span_end(out, track, event, 'e', event->end_ns);
    } else if (kind != PROFILE_SITE_SPAN && track->depth < DEEPEST) {
        nested.end_ns = nest(track, event, index);
        put_scope(out, track, event, nested.end_ns);
    }
    return nested;
}

static void put_thread_names(struct trace_output *out)
{
    for (size_t index = 0; index < out->profile->thread_count; index++) {
        const struct profile_thread *thread = &out->profile->threads[index];
        if (thread->tid && thread->name) {
            put_track_name(out, thread->process, thread->tid);
            put_text(out, thread->name);
            put(out, "\"}}");
        }
        if (thread->tid > out->highest_tid)
            out->highest_tid = thread->tid;
    }
}

static void start_track(const struct trace_output *out, struct track *track,
                        const struct profile_event *event)
{
    track->process = event->process;
    track->tid = event->tid;
    /* To a viewer, 0 is the kernel's idle thread. */
    track->written_tid = event->tid ? event->tid : out->highest_tid + 1;
    track->depth = 0;
}

static bool has_tasks(const struct profile *profile)
{
    for (size_t index = 0; index < profile->event_count; index++)
        if (profile->events[index].giver)
            return true;
    return false;
}

/* `nested` is NULL if no arrows need it. */
static void put_events(struct trace_output *out, struct track *track, struct nested *nested)
{
    for (uint32_t index = 0; index < out->profile->event_count && !out->error; index++) {
        const struct profile_event *event = &out->profile->events[index];
        if (!index || event->process != track->process || event->tid != track->tid)
            start_track(out, track, event);

        struct nested place = put_one(out, track, index);
        if (nested)
            nested[index] = place;
    }
    if (nested)
        put_arrows(out, nested);
}

bool put_timeline(struct trace_output *out)
{
    struct nested *nested = NULL;
    size_t room = 0;
    if (has_tasks(out->profile) &&
        !array_reserve(&nested, &room, out->profile->event_count, sizeof *nested))
        return false;

    /* Not on the stack: the runtime may be in a signal handler that has called exit(). */
    struct track *track = memory_resize(NULL, 0, sizeof *track);
    bool done = track;
    if (done) {
        put_thread_names(out);
        put_events(out, track, nested);
        memory_resize(track, sizeof *track, 0);
    }
    array_free(nested, room, sizeof *nested);
    return done;
}
