/* The events of a trace's timeline, as every viewer takes them: in order, and strictly nested. */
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
    } open[DEEPEST];
};

/* Opens a slice for the event, cut to fit its parent. NULL if it lies too deep. */
static const struct open_slice *nest(struct track *track, const struct profile_event *event)
{
    while (track->depth && track->open[track->depth - 1].end_ns <= event->start_ns)
        track->depth--;
    if (track->depth == DEEPEST)
        return NULL;

    uint64_t end = event->end_ns > event->start_ns ? event->end_ns : event->start_ns;
    if (track->depth)
        end = smaller_of(end, track->open[track->depth - 1].limit_ns);

    /* Viewers read a duration as a double and cut off what is left of a nanosecond, so one that is
     * no whole number of microseconds may come out a nanosecond short. */
    struct open_slice *slice = &track->open[track->depth++];
    *slice = (struct open_slice){end, (end - event->start_ns) % 1000 ? end - 1 : end};
    return slice;
}

static void put_scope(struct trace_output *out, struct track *track,
                      const struct profile_event *event)
{
    const struct open_slice *slice = nest(track, event);
    if (!slice)
        return;

    uint64_t duration = slice->end_ns - event->start_ns;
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

static void put_span_end(struct trace_output *out, const struct track *track,
                         const struct profile_event *event, char phase, uint64_t ns)
{
    put_event(out, phase, event->process, track->written_tid);
    put_time(out, event->process, ns);
    put(out, ",\"name\":\"");
    put_text(out, out->profile->sites[event->site].name);
    put(out, "\",\"cat\":\"span\",\"id\":");
    put_number(out, (uint64_t)(event - out->profile->events) + 1);
    put(out, "}");
}

static void put_thread_name(struct trace_output *out, const struct profile_thread *thread,
                            uint64_t tid)
{
    put_event(out, 'M', thread->process, tid);
    put(out, ",\"name\":\"thread_name\",\"args\":{\"name\":\"");
    put_text(out, thread->name);
    put(out, "\"}}");
}

static void put_thread_names(struct trace_output *out)
{
    for (size_t index = 0; index < out->profile->thread_count; index++) {
        const struct profile_thread *thread = &out->profile->threads[index];
        if (thread->tid && thread->name)
            put_thread_name(out, thread, thread->tid);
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

bool put_timeline(struct trace_output *out)
{
    /* Not on the stack: the runtime may be in a signal handler that has called exit(). */
    struct track *track = memory_resize(NULL, 0, sizeof *track);
    if (!track)
        return false;
    put_thread_names(out);
    for (size_t index = 0; index < out->profile->event_count && !out->error; index++) {
        const struct profile_event *event = &out->profile->events[index];
        if (!index || event->process != track->process || event->tid != track->tid)
            start_track(out, track, event);

        if (out->profile->sites[event->site].kind != PROFILE_SITE_SPAN) {
            put_scope(out, track, event);
        } else if (event->end_ns >= event->start_ns) {
            put_span_end(out, track, event, 'b', event->start_ns);
            put_span_end(out, track, event, 'e', event->end_ns);
        }
    }
    memory_resize(track, sizeof *track, 0);
    return true;
}
