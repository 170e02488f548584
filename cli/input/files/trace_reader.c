#include "cli/input/files/trace_reader.h"

#include "cli/input/base/profile_check.h"
#include "cli/input/chrome/chrome_profile.h"
#include "cli/input/chrome/chrome_reader.h"
#include "cli/input/json/json_number.h"
#include "cli/input/own/own_timeline.h"

#define DAMAGED_KEY "its \"ttrace\" key is damaged"

struct trace {
    struct json_reader *reader;
    enum read_extent extent;
    struct profile *profile;
    struct chrome_events events;
    bool has_key, has_tables; /* a "ttrace" key; one that holds a profile */
    bool has_event_table;
};

/* A file that breaks off inside the key is a cut trace. One whose key holds something else, such as
 * a project's settings, is no trace unless it has events. */
static void read_tables(struct trace *trace)
{
    struct json_reader *reader = trace->reader;
    bool has_events = json_recognized(reader);

    if (trace->has_key) {
        json_fail(reader, DAMAGED_KEY);
        return;
    }
    trace->has_key = true;

    enum json_type type = json_next(reader).type;
    if (type == JSON_OBJECT) {
        json_recognize(reader);
        trace->has_tables =
            trace_tables_read(reader, trace->extent, trace->profile, &trace->has_event_table);
    } else if (type == JSON_ARRAY) {
        json_skip(reader);
    }
    if (!trace->has_tables && has_events)
        json_fail(reader, DAMAGED_KEY);
    else if (!trace->has_tables)
        json_doubt(reader);
}

static void read_events(struct trace *trace)
{
    json_recognize(trace->reader);
    if (trace->has_key && !trace->has_tables)
        json_fail(trace->reader, DAMAGED_KEY);
    if (trace->extent == READ_IDENTITY)
        return;

    struct json_token value = json_next(trace->reader);
    if (value.type != JSON_ARRAY)
        json_fail(trace->reader, "damaged: \"traceEvents\" is not an array");
    else if (trace->has_tables && (trace->extent != READ_TIMELINE || trace->has_event_table))
        json_skip(trace->reader);
    else
        chrome_events_read(trace->reader, &trace->events, false);
}

/* PyTorch counts its times from this. */
static void read_base_time(struct trace *trace)
{
    uint64_t ns;

    if (json_unsigned(json_next_whole(trace->reader), &ns) && ns <= INT64_MAX) {
        trace->events.epoch_ns = (int64_t)ns;
        trace->events.has_base_time = true;
    }
}

static void read_object(struct trace *trace)
{
    struct json_reader *reader = trace->reader;

    for (struct json_token key; json_more(reader, &key);) {
        if (json_is(key, "ttrace")) {
            read_tables(trace);
        } else if (json_is(key, "traceEvents")) {
            read_events(trace);
        } else if (json_is(key, "beginningOfTime")) {
            trace->events.from_llvm = true;
            json_microseconds(json_next_whole(reader), &trace->events.epoch_ns);
        } else if (json_is(key, "baseTimeNanoseconds")) {
            read_base_time(trace);
        } else {
            json_pass_member(reader);
        }
        if (trace->extent == READ_IDENTITY && json_recognized(reader))
            return;
    }
}

static bool read_json(struct trace *trace)
{
    struct json_reader *reader = trace->reader;
    enum json_type type = json_next(reader).type;

    if (type == JSON_OBJECT) {
        read_object(trace);
    } else if (type == JSON_ARRAY) {
        json_allow_open_end(reader);
        chrome_events_read(reader, &trace->events, trace->extent == READ_IDENTITY);
    }
    if (!json_recognized(reader))
        return json_fail(reader, "it has no trace events");
    return trace->extent == READ_IDENTITY ? !json_failed(reader) : json_finish(reader);
}

static bool make_profile(struct trace *trace, const char *name, struct input_error *error)
{
    bool with_events = trace->extent == READ_TIMELINE;

    if (!trace->has_tables &&
        !chrome_profile(&trace->events, name, with_events, trace->profile, error))
        return false;
    if (!profile_check(trace->profile, error))
        return false;
    if (trace->has_tables && with_events && !trace->has_event_table)
        own_timeline_add(trace->profile, &trace->events);
    return true;
}

bool trace_read(int descriptor, const char *name, enum read_extent extent, struct profile *profile,
                struct input_error *error)
{
    struct trace trace = {.reader = json_open(descriptor, error),
                          .extent = extent,
                          .profile = profile,
                          .events = chrome_events_empty()};
    bool read = read_json(&trace);

    json_close(trace.reader);
    read = read && (extent == READ_IDENTITY || make_profile(&trace, name, error));
    chrome_events_free(&trace.events);
    return read;
}
