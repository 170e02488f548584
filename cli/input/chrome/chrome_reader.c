#include "cli/input/chrome/chrome_reader.h"

#include "cli/base/allocate.h"
#include "cli/input/base/input_limits.h"
#include "cli/input/chrome/chrome_pairs.h"
#include "cli/input/json/json_number.h"
#include "common/base/affix.h"
#include "common/base/array.h"
#include "common/trace/trace_format.h"

/* What matters of one event. Its keys may come in any order. */
struct event {
    char phase;
    struct chrome_track_key track;
    int64_t time_ns, duration_ns, self_ns;
    profile_string name, category, id, detail, argument_name;
    bool has_keys, has_tid, has_time, has_duration, has_arguments, has_self, has_average;
    bool bad_duration, has_global_id, has_local_id;
};

/* ---- From JSON to an event ---- */

static profile_string intern(struct chrome_events *events, struct json_token token)
{
    return profile_intern(&events->names, token.text, token.length);
}

static profile_string read_text(struct json_reader *reader, struct chrome_events *events)
{
    return intern(events, json_next_whole(reader));
}

static profile_string read_category(struct json_reader *reader, struct chrome_events *events)
{
    struct json_token token = json_next_whole(reader);
    return json_is(token, TRACE_NO_CATEGORY) ? 0 : intern(events, token);
}

static chrome_id read_id(struct json_reader *reader, struct chrome_events *events)
{
    struct json_token token = json_next_whole(reader);
    uint64_t number;

    if (json_unsigned(token, &number) && number < CHROME_ID_TEXT)
        return number;
    return CHROME_ID_TEXT + intern(events, token);
}

static void read_duration(struct json_reader *reader, struct event *event)
{
    struct json_token token = json_next_whole(reader);

    /* Chrome and Perfetto mark a slice that has not ended with no duration, or with -1. */
    if (token.type != JSON_NULL && !json_is(token, "-1")) {
        event->has_duration = true;
        event->bad_duration = !json_microseconds(token, &event->duration_ns);
    }
}

/* Whether the next value is an object, which is then open. Any other is passed over. */
static bool enter_object(struct json_reader *reader)
{
    struct json_token token = json_next(reader);
    if (token.type == JSON_ARRAY)
        json_skip(reader);
    return token.type == JSON_OBJECT;
}

static void read_arguments(struct json_reader *reader, struct chrome_events *events,
                           struct event *event)
{
    event->has_arguments = enter_object(reader);
    for (struct json_token key; event->has_arguments && json_more(reader, &key);) {
        if (json_is(key, "self_us")) {
            event->has_self =
                json_microseconds(json_next_whole(reader), &event->self_ns) && event->self_ns >= 0;
        } else if (json_is(key, "detail")) {
            event->detail = read_text(reader, events);
        } else if (json_is(key, "name")) {
            event->argument_name = read_text(reader, events);
        } else {
            event->has_average |= json_is(key, "avg ms");
            json_next_whole(reader);
        }
    }
}

/* {"local": ID} or {"global": ID} */
static void read_scoped_id(struct json_reader *reader, struct chrome_events *events,
                           struct event *event)
{
    if (enter_object(reader))
        for (struct json_token key; json_more(reader, &key);) {
            event->has_global_id = json_is(key, "global");
            event->has_local_id = !event->has_global_id;
            event->id = read_text(reader, events);
        }
}

static void read_field(struct json_reader *reader, struct json_token key,
                       struct chrome_events *events, struct event *event)
{
    if (json_is(key, "ph")) {
        struct json_token phase = json_next_whole(reader);
        event->phase = (char)(phase.length == 1 ? *phase.text : '?');
    } else if (json_is(key, "pid")) {
        event->track.pid = read_id(reader, events);
    } else if (json_is(key, "tid")) {
        event->track.tid = read_id(reader, events);
        event->has_tid = true;
    } else if (json_is(key, "ts")) {
        event->has_time = json_microseconds(json_next_whole(reader), &event->time_ns);
    } else if (json_is(key, "dur")) {
        read_duration(reader, event);
    } else if (json_is(key, "name")) {
        event->name = read_text(reader, events);
    } else if (json_is(key, "cat")) {
        event->category = read_category(reader, events);
    } else if (json_is(key, "args")) {
        read_arguments(reader, events, event);
    } else if (json_is(key, "id")) {
        event->id = read_text(reader, events);
    } else if (json_is(key, "id2")) {
        read_scoped_id(reader, events, event);
    } else {
        json_next_whole(reader);
    }
}

static struct event read_event(struct json_reader *reader, struct chrome_events *events)
{
    struct event event = {0};

    for (struct json_token key; json_more(reader, &key); event.has_keys = true)
        read_field(reader, key, events, &event);
    if (!event.has_tid)
        event.track.tid = event.track.pid;
    return event;
}

/* ---- From an event to a slice ---- */

static bool is_named(const struct chrome_events *events, profile_string name, const char *text)
{
    return !strcmp(profile_text(&events->names, name), text);
}

static struct chrome_track *track_of(struct chrome_events *events, const struct event *event)
{
    return allocated(record_set_get(&events->tracks, &event->track));
}

static struct chrome_slice slice_of(struct chrome_events *events, const struct event *event)
{
    const struct chrome_track *track = track_of(events, event);

    return (struct chrome_slice){
        .start_ns = event->time_ns,
        .end_ns = event->has_duration ? event->time_ns + event->duration_ns : CHROME_UNFINISHED,
        .self_ns = event->has_self ? (uint64_t)event->self_ns : PROFILE_UNKNOWN,
        .track = (uint32_t)(track - chrome_track(events, 0)),
        .order = events->count,
        .name = event->name,
        .category = event->category,
        .detail = event->detail,
    };
}

/* Whether it only shows again the time that other slices have. */
static bool repeats_others(const struct chrome_events *events, const struct event *event)
{
    chrome_id pid = event->track.pid;
    bool is_pytorch_span = pid >= CHROME_ID_TEXT && is_named(events, event->category, "Trace") &&
                           is_named(events, (profile_string)(pid - CHROME_ID_TEXT), "Spans");

    return (event->has_average &&
            starts_with(profile_text(&events->names, event->name), "Total ")) ||
           is_pytorch_span ||
           is_named(events, event->category, "critical path component") || /* Bazel's */
           is_named(events, event->category, TRACE_SAMPLES_CATEGORY);
}

static void add_complete(struct chrome_events *events, const struct event *event)
{
    if (repeats_others(events, event))
        return;

    struct chrome_slice slice = slice_of(events, event);
    if (!event->has_arguments && starts_with(profile_text(&events->names, event->name), "Self "))
        slice.kind = CHROME_SUMMARY;
    events->has_self_times |= event->has_self;
    chrome_add_slice(events, &slice);
}

static void add_edge(struct chrome_events *events, const struct event *event, bool begins)
{
    struct chrome_edge edge = {.slice = slice_of(events, event), .begins = begins};
    edge.lane.owner = edge.slice.track;

    if (event->phase == 'B' || event->phase == 'E') {
        edge.lane.kind = CHROME_LANE_THREAD;
    } else if (event->name == event->category && is_named(events, event->name, "Source")) {
        /* From version 19 clang writes these as async events, but they are its thread's work. */
        edge.lane.kind = CHROME_LANE_SOURCE;
        edge.slice.category = 0;
    } else {
        edge.lane =
            (struct chrome_lane){event->has_global_id ? CHROME_ANY_PROCESS : event->track.pid,
                                 CHROME_LANE_SPAN, event->id, event->category, event->name};
        edge.slice.kind = CHROME_SPAN;
        edge.may_cross = !event->has_local_id && !event->has_global_id;
    }
    chrome_add_edge(events, &edge);
}

static void add_metadata(struct chrome_events *events, const struct event *event)
{
    if (is_named(events, event->name, "thread_name"))
        track_of(events, event)->thread_name = event->argument_name;
    else if (is_named(events, event->name, "process_name"))
        track_of(events, event)->process_name = event->argument_name;
}

/* Returns the key whose value is bad, if there is one. */
static const char *add_event(struct chrome_events *events, const struct event *event)
{
    bool begins = event->phase == 'B' || event->phase == 'b' || event->phase == 'S';
    bool ends = event->phase == 'E' || event->phase == 'e' || event->phase == 'F';

    if (event->phase == 'M')
        add_metadata(events, event);
    if (!begins && !ends && event->phase != 'X')
        return NULL;
    if (!event->has_time)
        return "ts";

    if (begins || ends)
        add_edge(events, event, begins);
    else if (event->bad_duration)
        return "dur";
    else
        add_complete(events, event);
    return NULL;
}

bool chrome_events_read(struct json_reader *reader, struct chrome_events *events, bool first_only)
{
    for (struct json_token token; json_more(reader, &token); events->count++) {
        if (events->count == LIMIT_ROWS)
            return json_fail(reader, "it has more events than the limit of %d", LIMIT_ROWS);
        if (token.type != JSON_OBJECT)
            return json_fail(reader, "item %" PRIu32 " of the array is no event", events->count);

        struct event event = read_event(reader, events);
        if (event.phase)
            json_recognize(reader);
        else if (event.has_keys && !json_recognized(reader))
            return json_fail(reader, "its array holds no trace events");
        if (event.phase && first_only)
            break;

        const char *key = json_failed(reader) ? NULL : add_event(events, &event);
        if (key)
            return json_fail(reader, "damaged: event %" PRIu32 " has no valid \"%s\"",
                             events->count, key);
    }
    if (events->names.failed)
        out_of_memory();
    chrome_pair_edges(events);
    return !json_failed(reader);
}
