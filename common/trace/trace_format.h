/* What a trace's writer and its reader share. The `ttrace` key holds a profile:
 *
 *     "ttrace": {"format": 2, "processes": [[...], ...], ..., "strings": ["", "main", ...]}
 *
 * Each table is an array of rows, and a row is an array of the columns in common/profile/schema.c.
 * A reader passes over the tables and columns that it does not know, and takes the defaults for
 * those that are missing, so adding one needs no new format.
 *
 * To keep long tables short, a COLUMN_START or COLUMN_END is stored as its signed difference from
 * the one before it in the table. */
#ifndef TTRACE_TRACE_FORMAT_H
#define TTRACE_TRACE_FORMAT_H

#include "common/profile/profile.h"

#define TRACE_FORMAT 2

/* Takes all of the bytes and returns 0, or returns an errno value. */
typedef int trace_sink(void *context, const char *bytes, size_t length);

/* What an event has for its `cat` if it is in no category. */
#define TRACE_NO_CATEGORY "(none)"

/* The `cat` of the slices that show a thread's categories over time. */
#define TRACE_SAMPLES_CATEGORY "(samples)"

/* How a trace that `ttrace merge` wrote starts, in the place of its first brace. Nothing else tells
 * the merge of one process from that process's own trace. */
#define TRACE_MERGED_START "{\"otherData\":{\"writer\":\"ttrace merge\"},\n"

/* Another tool's pid or tid that was text gets a number from here up, above any that a kernel
 * gives. The text is then its name, unless it has another. */
enum { TRACE_FIRST_MADE_UP_ID = 1 << 30, TRACE_MADE_UP_IDS = 1 << 24 };

/* Where a process stands among the trace's events. */
struct trace_place {
    uint64_t offset_ns; /* from the earliest start of any process; 0 if its own is unknown */
    uint64_t pid;       /* its own, unless that is 0 or an earlier process has it */
};

/* Fills in one place for each process. False if memory ran out. */
bool trace_place_processes(const struct profile *profile, struct trace_place *places);

#endif
