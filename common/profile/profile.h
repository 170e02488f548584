/* A profile: the call trees of one or more processes, in memory. Recordings, traces and other
 * tools' traces are all read into this form, and every view and export is a fold over it.
 *
 * The runtime uses this code too, so it takes memory from memory_resize() alone and calls nothing
 * in libc but memcpy, memmove, memset, memcmp and strlen.
 */
#ifndef TTRACE_PROFILE_H
#define TTRACE_PROFILE_H

#include "common/profile/figures.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* An index into a profile's strings. Equal texts have equal indices, and 0 is the empty string,
 * which stands for "none". The texts are valid UTF-8, and may hold any control character but NUL.
 */
typedef uint32_t profile_string;

#define PROFILE_NO_PARENT UINT32_MAX

/* The names of time that belongs to no function, and of waiting that is in no system call. */
#define PROFILE_UNSAMPLED "(unsampled)"
#define PROFILE_WAIT_PROCESSOR "(processor)"
#define PROFILE_WAIT_OTHER "(other)"

/* The category of time in the OpenMP library. Such a node has the site of the function that called
 * the library, which may be a sampled one, and no calls. */
#define PROFILE_OPENMP "(openmp)"

enum profile_site_kind {
    PROFILE_SITE_TIMED,   /* a function */
    PROFILE_SITE_SAMPLED, /* a function */
    PROFILE_SITE_BLOCK,   /* a scope of ttrace.h, or another tool's slice */
    PROFILE_SITE_SPAN,
    PROFILE_SITE_COUNTER, /* this and the next are only on the timeline */
    PROFILE_SITE_MARK,
};

/* Which of a filter's patterns can match a function. */
enum profile_library_use {
    PROFILE_NO_LIBRARY,
    PROFILE_LIBRARY,       /* `lib:` patterns and literal names */
    PROFILE_MAYBE_LIBRARY, /* all; perf cannot tell if the plugin would see its definition */
};

struct profile_site {
    profile_string name, symbol, file;
    profile_string category; /* its own; none if it takes its caller's */
    uint32_t line;
    enum profile_site_kind kind;
    /* Where the compiler ran, from the filter's folder; none if there, or if it is not known. */
    profile_string folder;
    uint32_t is_library; /* an enum profile_library_use */
};

enum profile_node_kind {
    /* A call path of timed scopes. The runtime folds direct recursion into one node. */
    PROFILE_SCOPE,
    /* A leaf, but for SAMPLED children: the calls and self time of those of its parent's scopes
     * that had this detail. It has its parent's site. Their callees stay with the parent, so
     * its total is unknown. (A SCOPE from another tool has a detail of its own instead.) */
    PROFILE_DETAIL,
    /* A leaf: the share of a SCOPE's or DETAIL's time, or with no parent of the thread's time
     * outside any scope, that the samples give to a sampled function. Its calls are unknown. */
    PROFILE_SAMPLED,
};

/* Every traced nanosecond is in the self_ns of exactly one node. */
struct profile_node {
    /* Its calls are unknown if it is SAMPLED, and may be in a window. It is `estimated` if it is
     * SAMPLED, or has such children. Neither cpu_ns nor unsampled_ns is above self_ns. */
    struct figures figures;
    uint32_t parent; /* an earlier node of the same thread, or PROFILE_NO_PARENT */
    uint32_t thread, site;
    profile_string category; /* the site's, or else that of its nearest caller that has one */
    profile_string caller;   /* the nearest enclosing category other than `category` */
    profile_string detail;
    enum profile_node_kind kind;
};

/* A part of a node's waiting. What its parts leave over is PROFILE_WAIT_OTHER. */
struct profile_wait {
    uint32_t node;
    profile_string name; /* a system call's, or PROFILE_WAIT_PROCESSOR */
    uint64_t ns;
};

/* When a node had its time, as samples saw it. Recent stretches are single samples, or runs of
 * equal ones, and fill their interval. Older ones share a longer interval with the thread's other
 * nodes, in no known order. They are evidence, not a second set of books: a node's stretches add up
 * to its figures only roughly, and a node that no sample caught has none. */
struct profile_stretch {
    uint64_t start_ns, end_ns; /* from the process's start_unix_ns */
    uint64_t self_ns, cpu_ns;  /* how much of that interval; the second may be PROFILE_UNKNOWN */
    uint32_t samples;
    uint32_t node;
    profile_string wait; /* what the rest of self_ns was waited in, or none */
};

struct profile_thread {
    uint32_t process;
    uint32_t tid; /* 0 for finished threads that were folded by name */
    profile_string name;
    uint64_t count;       /* how many threads it stands for */
    uint64_t lifetime_ns; /* of all of them, less pauses; never below its nodes' self time */
    uint64_t cpu_ns;      /* of that lifetime, untraced time included; or PROFILE_UNKNOWN */
    /* When the first of them began and the last one ended, or was last seen, from the process's
     * start_unix_ns. Both are 0 if that is not known. */
    uint64_t start_ns, end_ns;
};

/* What had to be dropped. The report's `lost_events` is the sum. */
enum profile_loss {
    PROFILE_LOST_SCOPES,   /* calls not recorded: their time stays with the caller */
    PROFILE_LOST_PATHS,    /* calls recorded without their callers, at the call tree's cap */
    PROFILE_LOST_TIMELINE, /* events at or above the granularity that are not on the timeline */
    PROFILE_LOST_NAMES,    /* uses of a name that could not be kept */
    PROFILE_LOST_DETAILS,
    PROFILE_LOST_SAMPLES,   /* samples not kept; at least 1 if the sampler could not run */
    PROFILE_LOST_LATENCIES, /* calls that are in every figure but their latency */
    PROFILE_LOSS_KINDS
};

/* Why time went without samples, or without fair ones, beyond a run's being short. These are bits.
 */
enum profile_blind_spot {
    PROFILE_BLIND_NO_SAMPLER = 1,   /* its thread could not start, or not start again */
    PROFILE_BLIND_STARVED = 2,      /* it got no processor while a thread ran */
    PROFILE_BLIND_SIGNAL_NEVER = 4, /* the tick would have helped, but TTRACE_SIGNAL=never */
    PROFILE_BLIND_SIGNAL_TAKEN = 8, /* likewise, but the program handles or blocks SIGURG */
    PROFILE_BLIND_NO_TICK = 16,     /* likewise, but this kernel has no harmless tick */
    PROFILE_BLIND_IN_STEP = 32,     /* ticks sampled a thread that they also gave its turns */
};

/* A process from perf has whole call stacks, and CPU time only. Each frame, inlined or not, is a
 * SCOPE node of a SAMPLED site, with direct recursion folded. So its parent is its real caller, and
 * its total is known. It is `estimated`, its calls are unknown, and its cpu_ns is its self_ns. A
 * thread's lifetime_ns and cpu_ns are the sum of its nodes; start_ns and end_ns say when it lived.
 * Stretches belong to the innermost frames, and add up to their self time. There are no waits and
 * no events. A site's `folder` is absolute. These roots, and PROFILE_UNSAMPLED, are no functions:
 */
#define PROFILE_KERNEL "(kernel)"       /* system time whose caller perf could not see */
#define PROFILE_CUT_STACK "(cut stack)" /* stands for the outer frames that a sample lacks */

enum profile_source {
    PROFILE_FROM_PLUGIN, /* or from another tool's trace */
    PROFILE_FROM_PERF,
};

struct profile_process {
    uint64_t id; /* random, and the same in every trace of one process image; 0 if unknown */
    profile_string name, host;
    uint32_t pid;
    int32_t rank;            /* in an MPI job, or -1 */
    uint64_t start_unix_ns;  /* the wall clock at its timeline's 0; 0 if unknown */
    uint64_t duration_ns;    /* from then to the end, or to when the profile was taken */
    uint64_t granularity_ns; /* as it was in the end */
    uint64_t scope_cost_ps;  /* what one timed scope costs there; 0 if unknown */
    uint64_t lost[PROFILE_LOSS_KINDS];
    uint64_t overlaps; /* another tool's slices that overlapped without nesting */
    uint32_t blind_spots;
    enum profile_source source;
    bool has_latencies;    /* its runtime kept them, so a site that has none had no finished call */
    bool was_paused;       /* for any part of the run */
    bool ran_sampled_code; /* outside any scope, whether or not a sample fell on it */
    bool complete;         /* it reached exit() or _exit(); false while it still runs */
    bool running;          /* read from the recording of a live process; not stored in a trace */
};

/* Finished spans. One site may have several of these. */
struct profile_span {
    uint32_t process, site;
    uint64_t calls, total_ns;
};

/* A literal name in the filter, and whether it matched any function of the process. */
struct profile_rule {
    uint32_t process;
    profile_string name;
    bool matched;
};

/* How long the finished calls of a timed site or a span took, callees included. Of a recursion,
 * only the outermost call counts. One site may have several of these. */
struct profile_latency {
    uint32_t process, site;
    uint64_t calls, min_ns, max_ns;
};

/* Those of its calls that took from low_ns up to high_ns. */
struct profile_bucket {
    uint32_t latency;
    uint32_t index; /* the same for this bucket in every trace of the process */
    uint64_t low_ns, high_ns, calls;
};

/* One of its longest calls. */
struct profile_slow_call {
    uint32_t latency, tid;
    profile_string thread_name, detail;
    uint64_t start_ns, duration_ns; /* the first from the process's start_unix_ns */
};

/* What such a call spent in one category. */
struct profile_slow_part {
    uint32_t slow_call;
    profile_string category;
    uint64_t ns;
};

/* One scope, span, counter's value or mark on the timeline. Events come in no order, and those read
 * from a recording that was being written may repeat or fail to nest. */
struct profile_event {
    uint64_t start_ns, end_ns; /* from the process's start_unix_ns */
    union {
        uint64_t self_ns;
        double value; /* of a counter */
    };
    uint64_t given_ns; /* when `giver` handed it over */
    uint32_t process, tid, site;
    profile_string category, detail;
    uint32_t giver; /* for a task: the tid on which ttrace_here() made its origin; else 0 */
    /* It is no call that a latency counts: it is unfinished or cut, inside its own recursion, a
     * fiber's turn, an OpenMP worker's share or a barrier. */
    bool is_part;
};

/* Each table of a profile: its name, and the noun of one row. A table refers only to itself and to
 * those before it. */
#define PROFILE_TABLES(X)                                                                          \
    X(processes, process)                                                                          \
    X(sites, site)                                                                                 \
    X(threads, thread)                                                                             \
    X(spans, span)                                                                                 \
    X(nodes, node)                                                                                 \
    X(waits, wait)                                                                                 \
    X(stretches, stretch)                                                                          \
    X(rules, rule)                                                                                 \
    X(latencies, latency)                                                                          \
    X(buckets, bucket)                                                                             \
    X(slow_calls, slow_call)                                                                       \
    X(slow_parts, slow_part)                                                                       \
    X(events, event)

#define PROFILE_TABLE(table) PROFILE_TABLE_##table

enum profile_table {
#define PROFILE_TABLE_ID(table, noun) PROFILE_TABLE(table),
    PROFILE_TABLES(PROFILE_TABLE_ID) PROFILE_TABLE_COUNT
};

/* All zeros is an empty profile. */
struct profile {
#define PROFILE_MEMBERS(table, noun)                                                               \
    struct profile_##noun *table;                                                                  \
    size_t noun##_count;
    PROFILE_TABLES(PROFILE_MEMBERS)
    /* Memory ran out: something is missing, and the profile is only fit to be freed. */
    bool failed;
    struct profile_storage *storage;
};

void profile_free(struct profile *profile);

/* Interns `length` bytes, with U+FFFD for each NUL and for what is not UTF-8. 0 on failure. */
profile_string profile_intern(struct profile *profile, const char *text, size_t length);

/* The same for a string. NULL stands for the empty one. */
profile_string profile_intern_text(struct profile *profile, const char *text);

/* Valid until the next profile_intern(). */
const char *profile_text(const struct profile *profile, profile_string string);

/* One more than the highest index. */
size_t profile_string_count(const struct profile *profile);

/* profile_add_site(), profile_add_node() and so on. Each appends a copy and returns its index, and
 * may move the array. On failure they set `failed` and return 0. A site that equals an earlier one
 * gets that one's index. */
#define PROFILE_DECLARE_ADD(table, noun)                                                           \
    uint32_t profile_add_##noun(struct profile *profile, const struct profile_##noun *row);
PROFILE_TABLES(PROFILE_DECLARE_ADD)

/* The same for any table. */
uint32_t profile_add_row(struct profile *profile, enum profile_table table, const void *row);

/* A table's first row, and how many there are. */
const char *profile_rows(const struct profile *profile, enum profile_table table, size_t *count);

/* Keeps only a table's first rows. Not for the sites. */
void profile_shorten(struct profile *profile, enum profile_table table, size_t count);

/* The process of `profile` that is the same process image as `process`, or NULL. */
const struct profile_process *profile_find_process(const struct profile *profile,
                                                   const struct profile_process *process);

#endif
