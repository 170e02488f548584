/* What the parts of the trace writer share: buffered JSON, and the start of an event. */
#ifndef TTRACE_TRACE_OUTPUT_H
#define TTRACE_TRACE_OUTPUT_H

#include "common/trace/trace_format.h"

#include <string.h>

struct trace_output {
    const struct profile *profile;
    uint64_t highest_tid; /* of those written so far */
    trace_sink *sink;
    void *context;
    int error; /* the first; nothing reaches the sink after it */
    bool has_events;
    size_t used;
    char buffer[1 << 16];
    struct trace_place places[]; /* for each process */
};

/* For what does not fit in the buffer. */
void put_in_parts(struct trace_output *out, const char *bytes, size_t length);

static inline void put_bytes(struct trace_output *out, const char *bytes, size_t length)
{
    if (length > sizeof out->buffer - out->used) {
        put_in_parts(out, bytes, length);
    } else {
        memcpy(out->buffer + out->used, bytes, length);
        out->used += length;
    }
}

static inline void put(struct trace_output *out, const char *json)
{
    put_bytes(out, json, __builtin_strlen(json));
}

void put_number(struct trace_output *out, uint64_t value);

/* `value` divided by ten to the power of `places`, exactly, and with no zeros at the end. */
void put_decimal(struct trace_output *out, uint64_t value, unsigned places);

static inline void put_microseconds(struct trace_output *out, uint64_t ns)
{
    put_decimal(out, ns, 3);
}

/* A finite number, to 15 digits. */
void put_double(struct trace_output *out, double value);

/* The inside of a JSON string. */
void put_text(struct trace_output *out, profile_string string);

/* Likewise, with TRACE_NO_CATEGORY for none. */
void put_category(struct trace_output *out, profile_string category);

/* Opens an event, up to its "tid". */
void put_event(struct trace_output *out, char phase, uint32_t process, uint64_t tid);

/* Goes on with its "ts", from the process's own time. */
void put_time(struct trace_output *out, uint32_t process, uint64_t ns);

/* Opens an X event, up to the quote that starts its name. */
void put_slice(struct trace_output *out, uint32_t process, uint64_t tid, uint64_t start_ns,
               uint64_t duration_ns);

/* Opens the event that names a thread's track, up to the quote that starts that name. */
void put_track_name(struct trace_output *out, uint32_t process, uint64_t tid);

void put_flush(struct trace_output *out);

/* The sorted events, and the names of the threads. False if memory ran out. */
bool put_timeline(struct trace_output *out);

/* Where an event stands among the slices of its thread. */
struct nested {
    uint64_t end_ns; /* 0 if it is no slice */
    uint32_t parent; /* the event of the slice around it */
};

#define NO_SLICE UINT32_MAX

/* For put_timeline(). `nested` has a place for each event. */
void put_arrows(struct trace_output *out, const struct nested *nested);

/* The Self and Total rows, above every thread written so far. False if memory ran out. */
bool put_totals(struct trace_output *out);

/* Likewise, a track for each thread that has stretches. */
bool put_categories(struct trace_output *out);

#endif
