/* A profile: the call trees of one or more processes, in memory. Recordings, traces and other
 * tools' traces are all read into this form, and every view and export is a fold over it.
 *
 * The runtime uses this code too, so it takes memory from memory_resize() alone and calls nothing
 * in libc but memcpy, memmove, memset, memcmp and strlen.
 */
#ifndef TTRACE_PROFILE_H
#define TTRACE_PROFILE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* An index into a profile's strings. Equal texts have equal indices, and 0 is the empty string,
 * which stands for "none". The texts are valid UTF-8, and may hold any control character but NUL.
 */
typedef uint32_t profile_string;

#define PROFILE_NO_PARENT UINT32_MAX
#define PROFILE_UNKNOWN UINT64_MAX

enum profile_site_kind {
    PROFILE_SITE_TIMED,   /* a function */
    PROFILE_SITE_SAMPLED, /* a function */
    PROFILE_SITE_BLOCK,   /* a scope of ttrace.h, or another tool's slice */
    PROFILE_SITE_SPAN,
};

struct profile_site {
    profile_string name, symbol, file;
    profile_string category; /* its own; none if it takes its caller's */
    uint32_t line;
    enum profile_site_kind kind;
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
    uint64_t self_ns;
    uint64_t calls;  /* PROFILE_UNKNOWN if SAMPLED */
    uint32_t parent; /* an earlier node of the same thread, or PROFILE_NO_PARENT */
    uint32_t thread, site;
    profile_string category; /* the site's, or else that of its nearest caller that has one */
    profile_string caller;   /* the nearest enclosing category other than `category` */
    profile_string detail;
    enum profile_node_kind kind;
    bool estimated; /* samples had a part in self_ns: it is SAMPLED, or has such children */
};

struct profile_thread {
    uint32_t process;
    uint32_t tid; /* 0 for finished threads that were folded by name */
    profile_string name;
    uint64_t count;       /* how many threads it stands for */
    uint64_t lifetime_ns; /* of all of them, less pauses; never below its nodes' self time */
};

/* What had to be dropped. The report's `lost_events` is the sum. */
enum profile_loss {
    PROFILE_LOST_SCOPES,   /* calls not recorded: their time stays with the caller */
    PROFILE_LOST_PATHS,    /* calls recorded without their callers, at the call tree's cap */
    PROFILE_LOST_TIMELINE, /* events at or above the granularity that are not on the timeline */
    PROFILE_LOST_NAMES,    /* uses of a name that could not be kept */
    PROFILE_LOST_DETAILS,
    PROFILE_LOST_SAMPLES, /* samples not kept; at least 1 if the sampler could not run */
    PROFILE_LOSS_KINDS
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
    bool complete;     /* false for every recording, even if its process still runs */
    bool running;      /* read from the recording of a live process; not stored in a trace */
};

/* Finished spans. One site may have several of these. */
struct profile_span {
    uint32_t process, site;
    uint64_t calls, total_ns;
};

/* One scope or span on the timeline. Events come in no order, and those read from a recording that
 * was being written may repeat or fail to nest. */
struct profile_event {
    uint64_t start_ns, end_ns; /* from the process's start_unix_ns */
    uint64_t self_ns;
    uint32_t process, tid, site;
    profile_string category, detail;
};

/* All zeros is an empty profile. */
struct profile {
    struct profile_site *sites;
    struct profile_process *processes;
    struct profile_thread *threads;
    struct profile_node *nodes;
    struct profile_span *spans;
    struct profile_event *events;
    size_t site_count, process_count, thread_count, node_count, span_count, event_count;
    /* Memory ran out: something is missing, and the profile is only fit to be freed. */
    bool failed;
    struct profile_storage *storage;
};

void profile_free(struct profile *profile);

/* Interns `length` bytes, with U+FFFD for each NUL and for what is not UTF-8. 0 on failure. */
profile_string profile_intern(struct profile *profile, const char *text, size_t length);

/* Valid until the next profile_intern(). */
const char *profile_text(const struct profile *profile, profile_string string);

/* One more than the highest index. */
size_t profile_string_count(const struct profile *profile);

/* Each appends a copy and returns its index, and may move the array. On failure they set `failed`
 * and return 0. A site that equals an earlier one gets that one's index. */
uint32_t profile_add_site(struct profile *profile, const struct profile_site *site);
uint32_t profile_add_process(struct profile *profile, const struct profile_process *process);
uint32_t profile_add_thread(struct profile *profile, const struct profile_thread *thread);
uint32_t profile_add_node(struct profile *profile, const struct profile_node *node);
uint32_t profile_add_span(struct profile *profile, const struct profile_span *span);
uint32_t profile_add_event(struct profile *profile, const struct profile_event *event);

#endif
