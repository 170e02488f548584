/* Makes slices of the events that begin and end them. */
#ifndef TTRACE_CHROME_PAIRS_H
#define TTRACE_CHROME_PAIRS_H

#include "cli/input/chrome/chrome_events.h"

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

void chrome_add_slice(struct chrome_events *events, const struct chrome_slice *slice);
void chrome_add_edge(struct chrome_events *events, const struct chrome_edge *edge);

/* Turns the edges into slices. One that never ends is CHROME_UNFINISHED; such a span is dropped. */
void chrome_pair_edges(struct chrome_events *events);

#endif
