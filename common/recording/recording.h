/* The layout of a recording: the file that a traced process keeps mapped and writes as it runs.
 *
 * It is readable at every instant. Records never move, each is filled in before anything refers to
 * it, and time is divided by the reader. Lists run from the newest record to the oldest. Numbers
 * are little-endian, and times are in ticks of a clock that stands still during a pause.
 *
 * Released recordings must stay readable, so a field is only ever added at the end of its record.
 * The header states its own size and that of each kind of record. A reader takes the fields that a
 * recording lacks as 0, which must therefore mean "none" or "not known". Format 1 states no sizes:
 * its records end where a comment here says so.
 */
#ifndef TTRACE_RECORDING_H
#define TTRACE_RECORDING_H

#include <stdint.h>

#define RECORDING_FORMAT 2

/* A recording starts with these eight bytes. */
#define RECORDING_MAGIC "ttrace\0R"
#define RECORDING_MAGIC_SIZE 8
#define RECORDING_SUFFIX ".recording"

/* A record's offset in the file, in units of RECORDING_UNIT bytes. 0 is none. */
typedef uint32_t recording_ref;
#define RECORDING_UNIT 8

enum {
    RECORDING_NAME_SIZE = 64,
    RECORDING_MAX_TEXT = 1 << 16,
    RECORDING_LOSS_KINDS = 8, /* indexed by enum profile_loss */
    RECORDING_CLASSES = 64,
    RECORDING_CHUNK_SIZE = 1024,
    RECORDING_OUTSIDE_GAPS = 64,
    RECORDING_MOST_RECORD_KINDS = 32,
};

/* The records whose size the header states, in the order in which it does. Add only at the end. */
#define RECORDING_RECORDS(X)                                                                       \
    X(site)                                                                                        \
    X(node)                                                                                        \
    X(frame) X(thread) X(event) X(pause) X(stretch) X(rule) X(latency) X(histogram) X(slow_call)

#define RECORDING_KIND(record) RECORDING_KIND_##record
enum recording_record_kind {
#define RECORDING_KIND_ID(record) RECORDING_KIND(record),
    RECORDING_RECORDS(RECORDING_KIND_ID) RECORDING_RECORD_KINDS
};

enum recording_clock { RECORDING_COUNTER, RECORDING_MONOTONIC };

/* Where the clock stood still. */
struct recording_gap {
    uint64_t at;
    uint64_t ticks; /* the length of this pause and all before it */
};

/* Tells a process from every other that has its pid. A part that is not known is 0. */
struct recording_identity {
    char boot_id[40];       /* as in /proc/sys/kernel/random, without the line's end */
    uint64_t pid_namespace; /* the inode of /proc/PID/ns/pid */
    uint64_t start_time;    /* as in /proc/PID/stat */
};

struct recording_header {
    char magic[RECORDING_MAGIC_SIZE];
    uint32_t format;
    uint32_t header_size;
    uint64_t size; /* the file is at least this long */
    uint64_t id;
    uint32_t pid;
    int32_t rank;
    char name[RECORDING_NAME_SIZE], host[RECORDING_NAME_SIZE]; /* padded with NULs, if short */

    uint32_t clock;
    uint32_t format_1_paused;
    uint64_t tick_ns;      /* a tick's length, times 2^32 */
    uint64_t clock_origin; /* see recording_clock.h; in format 1 it includes the pauses */
    uint64_t format_1_paused_at;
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
    /* Format 1 ends here. */

    uint16_t record_sizes[RECORDING_MOST_RECORD_KINDS];
    /* The process holds an exclusive flock() on the file through its mapping. Not every file system
     * keeps that, so it also lives if there is one of this identity that has this inode mapped. */
    struct recording_identity identity;
    uint64_t inode;
    /* Every hook reads this, so no other field of its cache line changes often. */
    uint64_t clock_state;
    uint64_t paused_before_start; /* that much of every gap's ticks is a parent process's */
    uint32_t finished;            /* the process has left by _exit(), at `heartbeat` */
    uint32_t has_sampler;         /* it is wanted, so CPU time is known */
    uint32_t has_sampled_sites;
    uint32_t blind_spots; /* enum profile_blind_spot */
    recording_ref rules;
    uint32_t folds; /* changes when a thread's figures move to another record */
    /* The latest pauses that another process has ended, in a ring. */
    uint64_t outside_gap_count;
    struct recording_gap outside_gaps[RECORDING_OUTSIDE_GAPS];
    recording_ref latencies; /* see recording_latency.h */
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
    /* Format 1 ends here. */
    recording_ref folder;
    uint32_t is_library;
};

/* A literal name in the filter. */
struct recording_rule {
    recording_ref name, previous;
    uint32_t matched;
};

enum recording_node_kind {
    RECORDING_ROOT, /* a thread's first node: its time outside any scope */
    RECORDING_SCOPE,
    RECORDING_DETAIL,
    RECORDING_SAMPLED, /* a child of one of the above */
    RECORDING_SPAN,    /* a child of the root that takes none of its time */
    /* A child of one of the first four: its samples that caught the thread waiting. It has no site.
     * Its detail is what was waited in, or none if that is not known. */
    RECORDING_WAIT,
};

struct recording_node {
    uint64_t ticks; /* self time of the scopes that have ended */
    uint64_t calls;
    /* The ticks that its samples stand for. Unless it is a WAIT, or of format 1, that is CPU time.
     */
    uint64_t samples;
    recording_ref parent, site, category, caller, detail;
    recording_ref previous; /* in its thread's list */
    uint32_t index;         /* how many come before it there */
    uint32_t kind;
    uint32_t key, context; /* the runtime's own names for it */
    /* Format 1 ends here. */
    /* The sum of the squares of its samples' ticks, but for those whose time is exact. */
    double squares;
    /* Of no concern to a reader. The hook counts a call there if its length is no extreme: from the
     * low half of `quick_lengths`, and for as many more ticks as the high half says. */
    recording_ref quick_counts;
    uint32_t quick_lengths;
    recording_ref outer;        /* its nearest caller that has a latency, within its task */
    uint32_t has_no_latency;    /* its calls are inside another of the same site, or are none */
    recording_ref likely_count; /* the one among `quick_counts` that it added to last */
};

enum frame_mark {
    FRAME_WAITS_FOR_TEAM = 1, /* it ends as its thread's `team_wait` says */
    FRAME_STARTS_REGION = 2,  /* the OpenMP library's time in a call that runs a region */
    FRAME_RESUMED = 4,        /* its call began before a switch of stacks */
    FRAME_HOLDS_DETAIL = 8,   /* its detail has no node */
};

/* One open scope, or at the bottom of the stack the thread itself. */
struct recording_frame {
    uint64_t start;
    uint64_t children; /* the time of those that have ended */
    recording_ref node;
    recording_ref self_node; /* where its self time goes: `node`, or a DETAIL child of that */
    recording_ref below, above;
    /* Of no concern to a reader: */
    uint64_t token;
    uint64_t stack_pointer;
    uint32_t found_site, found_context;
    uint32_t saved_stack;
    uint16_t calls; /* what it added to its node's count */
    uint16_t marks; /* enum frame_mark; a reader heeds the first */
    /* Format 1 ends here. */
    uint64_t since; /* when a resumed call began; or when a task was handed over, */
    uint32_t giver; /* and by which thread */
};

struct recording_thread {
    /* The innermost open frame, and above it in the high half a count of changes. A thread that has
     * gone has no frames, and all of its time is in its nodes. */
    uint64_t state;
    uint64_t last;      /* the time of its latest event */
    uint32_t long_ends; /* changes when a long scope ends, so that a reader can try again */
    uint32_t ended;     /* it has no time after `last` */
    uint32_t sampled;   /* it has run sampled code outside any scope */
    uint32_t tid;
    uint64_t count; /* how many threads it stands for */
    recording_ref nodes, previous;
    char name[RECORDING_NAME_SIZE];
    uint64_t lost[RECORDING_LOSS_KINDS];
    /* Format 1 ends here. */

    uint64_t start;
    /* Odd while its records are being reused, and another number afterwards: a reader tries again.
     */
    uint32_t changes;
    recording_ref history; /* chunks of stretches */
    /* What the sampler knows, up to `visited_at`: */
    uint64_t visited_at;
    uint64_t cpu;          /* exact */
    uint64_t unseen;       /* time that no sample stands for, */
    uint64_t unseen_cpu;   /* and the part of that on a processor */
    recording_ref waiting; /* the WAIT node that it was in then, if any */
    uint64_t team_wait;    /* see recording_team.h */
};

/* Records of one kind, as many as fit. */
struct recording_chunk {
    recording_ref previous;
    uint16_t count;
    uint16_t level; /* of stretches: how often they have been made coarser */
    uint64_t records[(RECORDING_CHUNK_SIZE - 8) / 8];
};

#define RECORDING_PER_CHUNK(size) ((RECORDING_CHUNK_SIZE - 8) / (size))

enum recording_event_kind {
    RECORDING_EVENT_CALL,
    RECORDING_EVENT_PART, /* of a call, as in profile.h */
    /* The `ticks` of these two only choose their class. A counter's `self` has its value's bits. A
     * mark has no site; its text has `self` bytes, in the places of the events before it. */
    RECORDING_EVENT_COUNTER,
    RECORDING_EVENT_MARK,
};

struct recording_event {
    uint64_t start, ticks, self;
    recording_ref site; /* in format 1, a node that has the site, the category and the detail */
    uint32_t tid;
    /* Format 1 ends here. */
    recording_ref category, detail;
    uint32_t giver : 30, kind : 2;
    float given_before; /* the ticks from a task's handing over to its start */
};

/* Between `start` and `end`, samples gave a node this many ticks. */
struct recording_stretch {
    uint64_t start, end, ticks;
    recording_ref node;
    uint32_t samples;
};

struct recording_pause {
    struct recording_gap gap;
    recording_ref previous;
    /* Format 1 ends here. */
};

static inline uint64_t recording_ns(uint64_t ticks, uint64_t tick_ns)
{
    return (uint64_t)((unsigned __int128)ticks * tick_ns >> 32);
}

/* The time from `start` to `end`, or 0 if the clock stepped back. */
static inline uint64_t recording_elapsed(uint64_t start, uint64_t end)
{
    return end > start ? end - start : 0;
}

static inline uint32_t recording_class(uint64_t ticks)
{
    return 63 - (uint32_t)__builtin_clzll(ticks | 1);
}

#endif
