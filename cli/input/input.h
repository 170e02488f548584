/* From TRACE arguments to profiles. Every profile handed out here keeps the promises of profile.h:
 * its indices are in range, parents come first, and no sum of its times or calls overflows. */
#ifndef TTRACE_INPUT_H
#define TTRACE_INPUT_H

#include "cli/arithmetic/since.h"
#include "cli/arithmetic/time_map.h"
#include "cli/input/files/input_purpose.h"

struct input_request {
    char *const *paths; /* files and folders */
    size_t path_count;
    const char *since;    /* a TRACE to subtract, or NULL */
    struct window window; /* each profile is cut to it, on the axis of its own run */
    bool with_events;     /* without it, profiles may have no events and no stretches */
    bool with_time_map;   /* a window implies it, and it implies events */
    enum input_purpose purpose;
};

struct input_origin {
    const char *path;
    /* Counts from 0, and never goes down from one visit to the next. Each folder in a folder of
     * folders is a run of its own; all other arguments together are one. */
    size_t run;
    /* Of the profile as it was before the window cut it; NULL if that was not asked for. */
    const struct time_map *time_map;
    /* With a map: the part of the axis that the whole input has in the window. It is the same in
     * every visit, and is what intervals divide. */
    struct period shown;
};

/* The profile holds one process, or several if it was merged. The visitor may change it, or keep it
 * by copying the structure and zeroing the original; whatever is left is freed. */
typedef void input_visitor(void *context, struct profile *profile,
                           const struct input_origin *origin);

/* Visits each trace in turn, with progress on stderr if that is a terminal, and returns the number
 * of runs, which is at least 1. Of a process that a run holds in several states, only the latest is
 * visited. On bad input, or if there is no trace at all, it prints why and exits with status 2. */
size_t input_visit(const struct input_request *request, input_visitor *visitor, void *context);

/* Reads the file or folder that --since names. Exits on bad input. */
struct since since_read(const char *path);

#endif
