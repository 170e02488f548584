/* What perf's records add up to: the processes, their threads, and a tree of each thread's stacks.
 * The frames have no names yet, since reading those takes too long while a program runs. */
#ifndef TTRACE_SAMPLES_H
#define TTRACE_SAMPLES_H

#include "cli/input/perf/stretch_list.h"
#include "cli/input/perf/unwinder.h"

#define SAMPLES_NONE UINT32_MAX

enum { TASK_NAME_BYTES = 16 };

/* From a fork or an exec to an exec or the end. Times here are on perf's clock. */
struct sampled_process {
    uint32_t pid;
    char name[TASK_NAME_BYTES];
    uint32_t program;     /* the first binary that it mapped, or SAMPLES_NONE */
    uint32_t predecessor; /* the process that became this one by exec, or SAMPLES_NONE */
    uint64_t start_ns, end_ns;
    uint32_t live_threads;
    uint32_t any_thread; /* for time whose thread is not known; SAMPLES_NONE until it is needed */
    uint64_t sample_count;
    struct address_space space;
};

struct sampled_thread {
    uint32_t process;
    uint32_t tid; /* 0 for a process's `any_thread` */
    char name[TASK_NAME_BYTES];
    uint64_t start_ns, end_ns;
    bool has_ended;
    size_t last_stretch;
};

/* A parent comes before its children. */
struct stack_node {
    struct stack_node_key {
        struct code_place place; /* a root's `address` is its enum stack_root */
        uint32_t thread, parent; /* a root's parent is SAMPLES_NONE */
    } key;
};

struct samples {
    /* Set these two before the first record. */
    const struct perf_event_attr *event;
    /* The wall clock less perf's. With 0, no mapped file should be newer than `end_unix_ns`. */
    uint64_t clock_to_unix_ns, end_unix_ns;
    bool awaits_exec; /* records before the first exec are passed over */

    char *host;
    struct binaries binaries;
    struct sampled_process *processes;
    struct sampled_thread *threads;
    size_t process_count, thread_count;
    struct record_set nodes;
    struct stretch_list stretches;
    uint64_t latest_ns;
    uint64_t count, weight; /* of all samples */
    uint64_t lost_count, cut_count, too_deep_count;

    struct unwinder *unwinder;
    struct record_set pids, tids, build_ids;
    size_t most_stretches;
};

struct samples *samples_create(void);
void samples_free(struct samples *samples);

/* A perf_record_visitor, whose context is the samples. */
void samples_add_record(void *context, const struct perf_record *record);

/* Adds nanoseconds that no sample stands for, at a root of the process's `any_thread`. */
void samples_add_time(struct samples *samples, uint32_t process, enum stack_root root,
                      struct sampled_stretch stretch);

/* The nanoseconds that one sample stands for, on average. */
uint64_t samples_period_ns(const struct samples *samples);

static inline const struct stack_node *samples_node(const struct samples *samples, uint32_t index)
{
    return (const struct stack_node *)samples->nodes.records + index;
}

/* Whether perf took its samples, rather than samples_add_time() adding it. */
static inline bool samples_were_taken(const struct samples *samples,
                                      const struct sampled_stretch *stretch)
{
    return samples->threads[samples_node(samples, stretch->node)->key.thread].tid;
}

#endif
