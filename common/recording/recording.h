/* The layout of a recording: the file that a traced process keeps mapped and writes as it runs.
 *
 * It is readable at every instant. Records never move, each is filled in before anything refers to
 * it, each field has one writer, and time is divided by the reader. Lists run from the newest
 * record to the oldest. Numbers are little-endian, and times are in ticks of a clock that stands
 * still during a pause.
 *
 * Released recordings must stay readable: a change of layout needs a new RECORDING_FORMAT.
 */
#ifndef TTRACE_RECORDING_H
#define TTRACE_RECORDING_H

#include <stdint.h>

#define RECORDING_FORMAT 1

/* A record's offset in the file, in units of RECORDING_UNIT bytes. 0 is none. */
typedef uint32_t recording_ref;
#define RECORDING_UNIT 8

enum {
    RECORDING_NAME_SIZE = 64,
    RECORDING_MAX_TEXT = 1 << 16,
    RECORDING_LOSS_KINDS = 8, /* indexed by enum profile_loss */
    RECORDING_CLASSES = 64,
    RECORDING_CHUNK_EVENTS = 31,
};

enum recording_clock { RECORDING_COUNTER, RECORDING_MONOTONIC };

struct recording_header {
    char magic[8];
    uint32_t format;
    uint32_t header_size;
    uint64_t size; /* the file is at least this long */
    uint64_t id;
    uint32_t pid;
    int32_t rank;
    char name[RECORDING_NAME_SIZE], host[RECORDING_NAME_SIZE]; /* padded with NULs, if short */

    uint32_t clock;
    uint32_t paused;
    uint64_t tick_ns;      /* a tick's length, times 2^32 */
    uint64_t clock_offset; /* the time is the clock's reading less this, */
    uint64_t paused_at;    /* or this while it is paused */
    uint64_t start, start_unix_ns;
    uint64_t heartbeat; /* when the sampler last saw the process alive */

    uint64_t granularity_ns; /* as it was asked for */
    uint64_t scope_cost_ps;
    uint64_t lost[RECORDING_LOSS_KINDS];

    uint32_t text_count, site_count;
    recording_ref threads, pauses;
    /* The timeline. Class N has the events that took 2^N ticks or more, but not twice that. Those
     * below `lowest_class` have been dropped. `inboxes` hold each thread's latest, unsorted. */
    uint32_t lowest_class;
    recording_ref inboxes;
    recording_ref classes[RECORDING_CLASSES];
};

struct recording_text {
    uint32_t index; /* below text_count */
    uint32_t length;
    char bytes[];
};

struct recording_site {
    uint32_t index; /* below site_count */
    uint32_t kind;  /* enum profile_site_kind */
    uint32_t line;
    recording_ref name, symbol, file, category;
};

enum recording_node_kind {
    RECORDING_ROOT, /* a thread's first node: its time outside any scope */
    RECORDING_SCOPE,
    RECORDING_DETAIL,
    RECORDING_SAMPLED,
    RECORDING_SPAN, /* a child of the root that takes none of its time */
};

struct recording_node {
    uint64_t ticks; /* self time of the scopes that have ended */
    uint64_t calls;
    uint64_t samples; /* the ticks that they stand for */
    recording_ref parent, site, category, caller, detail;
    recording_ref previous; /* in its thread's list */
    uint32_t index;         /* how many come before it there */
    uint32_t kind;
    uint32_t key, context; /* the runtime's own names for it */
};

/* One open scope, or at the bottom of the stack the thread itself. */
struct recording_frame {
    uint64_t start;
    uint64_t children; /* the time of those that have ended */
    recording_ref node;
    recording_ref bill; /* where its self time goes: `node`, or a DETAIL child of that */
    recording_ref below, above;
    /* Of no concern to a reader: */
    uint64_t token;
    uint64_t stack_pointer;
    uint32_t found_site, found_context;
    uint32_t path;
    uint32_t calls; /* what it added to its node's count */
};

struct recording_thread {
    /* The innermost open frame, and above it in the high half a count of changes. Threads that
     * were folded by name have no frames, and all of their time is in their nodes. */
    uint64_t state;
    uint64_t last;      /* the time of its latest event */
    uint32_t long_ends; /* changes when a long scope ends, so that a reader can try again */
    uint32_t ended;     /* it has no time after `last` */
    uint32_t sampled;   /* it has run sampled code */
    uint32_t tid;
    uint64_t count; /* how many threads it stands for */
    recording_ref nodes, previous;
    char name[RECORDING_NAME_SIZE];
    uint64_t lost[RECORDING_LOSS_KINDS];
};

struct recording_event {
    uint64_t start, ticks, self;
    recording_ref node;
    uint32_t tid;
};

struct recording_chunk {
    recording_ref previous;
    uint32_t count;
    struct recording_event events[RECORDING_CHUNK_EVENTS];
};

struct recording_pause {
    uint64_t at;
    uint64_t ticks; /* the length of this pause and all before it */
    recording_ref previous;
};

static inline uint64_t recording_ns(uint64_t ticks, uint64_t tick_ns)
{
    return (uint64_t)((unsigned __int128)ticks * tick_ns >> 32);
}

static inline uint32_t recording_class(uint64_t ticks)
{
    return 63 - (uint32_t)__builtin_clzll(ticks | 1);
}

#endif
