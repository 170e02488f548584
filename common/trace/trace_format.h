/* The layout of a trace's `ttrace` key, which its writer and its reader share:
 *
 *     "ttrace": {"format": 1, "processes": [[...], ...], ..., "strings": ["", "main", ...]}
 *
 * Each table of a profile but the events is an array of rows, and a row is an array of columns.
 * Within one format, keys and columns may be added at the end; readers pass over them. */
#ifndef TTRACE_TRACE_FORMAT_H
#define TTRACE_TRACE_FORMAT_H

#include "common/profile/profile.h"

/* What an event has for its `cat` if it is in no category. */
#define TRACE_NO_CATEGORY "(none)"

/* How a trace that `ttrace merge` wrote starts, in the place of its first brace. Nothing else tells
 * the merge of one process from that process's own trace. */
#define TRACE_MERGED_START "{\"otherData\":{\"writer\":\"ttrace merge\"},\n"

/* Another tool's pid or tid that was text gets a number from here up, above any that a kernel
 * gives. The text is then its name, unless it has another. */
enum { TRACE_FIRST_MADE_UP_ID = 1 << 30, TRACE_MADE_UP_IDS = 1 << 24 };

enum trace_type {
    /* 32 bits */
    TRACE_STRING, /* this and the next three are indices */
    TRACE_SITE,
    TRACE_PROCESS,
    TRACE_THREAD,
    TRACE_PARENT, /* an earlier row, or null */
    TRACE_SITE_KIND,
    TRACE_NODE_KIND,
    TRACE_RANK, /* null for none */
    TRACE_U32,
    /* 64 bits */
    TRACE_U64,
    TRACE_CALLS,  /* null if unknown */
    TRACE_QUOTED, /* in a string, for tools that would round it to a double */
    /* a bool */
    TRACE_FLAG, /* 0 or 1 */
};

struct trace_column {
    uint16_t offset;
    enum trace_type type;
};

enum trace_table_id {
    TRACE_PROCESSES,
    TRACE_SITES,
    TRACE_THREADS,
    TRACE_SPANS,
    TRACE_NODES,
    TRACE_TABLE_COUNT
};

struct trace_table {
    const char *key;
    const struct trace_column *columns;
    size_t column_count, row_size;
};

extern const struct trace_table trace_tables[TRACE_TABLE_COUNT];

#define TRACE_NULL UINT64_MAX

/* The table's first row, and how many there are. */
const char *trace_rows(const struct profile *profile, enum trace_table_id table, size_t *count);

/* A column's value, or TRACE_NULL where its type has a null. */
uint64_t trace_column_get(const struct trace_column *column, const void *row);

/* Where a process stands among the trace's events. */
struct trace_place {
    uint64_t offset_ns; /* from the earliest start of any process; 0 if its own is unknown */
    uint64_t pid;       /* its own, unless that is 0 or an earlier process has it */
};

/* Fills in one place for each process. False if memory ran out. */
bool trace_place_processes(const struct profile *profile, struct trace_place *places);

#endif
