/* The events of a Chrome trace, whoever wrote it, boiled down to slices on tracks. */
#ifndef TTRACE_CHROME_EVENTS_H
#define TTRACE_CHROME_EVENTS_H

#include "common/base/record_set.h"
#include "common/profile/profile.h"

/* A pid or a tid: a number below CHROME_ID_TEXT, or that plus the string that spells it. */
typedef uint64_t chrome_id;
#define CHROME_ID_TEXT ((chrome_id)1 << 32)

struct chrome_track {
    struct chrome_track_key {
        chrome_id pid, tid;
    } key;
    profile_string thread_name, process_name;
};

enum chrome_kind {
    CHROME_SLICE,   /* an X event, or a B and its E */
    CHROME_SPAN,    /* an async b and its e */
    CHROME_SUMMARY, /* an X event that is named like ttrace's Self rows, and has no args */
};

#define CHROME_UNFINISHED INT64_MAX

struct chrome_slice {
    int64_t start_ns, end_ns;
    uint64_t self_ns; /* args.self_us, or PROFILE_UNKNOWN */
    uint32_t track;
    uint32_t order; /* of its first event in the file */
    profile_string name, category, detail;
    uint8_t kind; /* enum chrome_kind */
};

#define CHROME_ANY_PROCESS UINT64_MAX

/* An end closes the last open begin of its lane. Among events of one instant, their names decide
 * which belong together, and failing that their order in the file. */
struct chrome_lane {
    uint64_t owner; /* the track; for a span, the pid or CHROME_ANY_PROCESS */
    enum {
        CHROME_LANE_THREAD,
        CHROME_LANE_SOURCE, /* clang's headers, which are paired as they stand in the file */
        CHROME_LANE_SPAN,
    } kind;
    profile_string id, category, name; /* of a span */
};

struct chrome_edge {
    struct chrome_lane lane;
    struct chrome_slice slice; /* with the event's time as its start */
    bool begins;
    bool may_cross; /* if its own process has no partner for it, another's will do */
    bool is_paired;
};

struct chrome_events {
    struct profile names;     /* has the strings, and nothing else */
    struct record_set tracks; /* of struct chrome_track */
    struct chrome_slice *slices;
    size_t slice_count, slice_room;
    struct chrome_edge *edges; /* the begins and ends, until they are paired */
    size_t edge_count, edge_room;
    uint32_t count;      /* of the events read */
    uint64_t unusable;   /* ends with no begin, and slices that end before they start */
    int64_t last_ns;     /* the latest time of any slice or edge */
    int64_t epoch_ns;    /* the wall clock at time 0, or 0 */
    bool has_base_time;  /* the epoch is stated, however early it is */
    bool from_llvm;      /* children stand before their parents */
    bool has_self_times; /* as ttrace writes them */
};

struct chrome_events chrome_events_empty(void);
void chrome_events_free(struct chrome_events *events);

void chrome_add_slice(struct chrome_events *events, const struct chrome_slice *slice);
void chrome_add_edge(struct chrome_events *events, const struct chrome_edge *edge);

static inline struct chrome_track *chrome_track(const struct chrome_events *events, uint32_t track)
{
    return (struct chrome_track *)events->tracks.records + track;
}

#endif
