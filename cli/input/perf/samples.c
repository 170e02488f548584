#include "cli/input/perf/samples.h"

#include "cli/base/allocate.h"
#include "common/profile/figures.h"

#include <stdlib.h>
#include <string.h>

/* These keep a run of hours within a few hundred megabytes. */
enum { MOST_NODES = 4000000, FRAMES_WHEN_FULL = 3, MOST_STRETCHES = 2000000 };

/* No period is that long, and with this bound their sum cannot overflow. */
#define LONGEST_PERIOD (1ULL << 36)

/* The process that has a pid now, or the thread that has a tid. */
struct holder {
    uint32_t key, index;
};

struct listed_build_id {
    uint64_t key; /* path_key() */
    struct build_id id;
};

struct samples *samples_create(void)
{
    struct samples *samples = allocate(1, sizeof *samples);

    samples->nodes = RECORD_SET(struct stack_node);
    samples->pids = samples->tids = RECORD_SET(struct holder);
    samples->build_ids = RECORD_SET(struct listed_build_id);
    samples->unwinder = unwinder_create(&samples->binaries);
    samples->most_stretches = MOST_STRETCHES;
    return samples;
}

void samples_free(struct samples *samples)
{
    unwinder_free(samples->unwinder);
    binaries_free(&samples->binaries);
    for (size_t index = 0; index < samples->process_count; index++)
        address_space_free(&samples->processes[index].space);
    free(samples->processes);
    free(samples->threads);
    free(samples->host);
    stretch_list_free(&samples->stretches);
    record_set_free(&samples->nodes);
    record_set_free(&samples->pids);
    record_set_free(&samples->tids);
    record_set_free(&samples->build_ids);
    free(samples);
}

/* ---- Processes and threads ---- */

static uint32_t holder_of(const struct record_set *holders, uint32_t id)
{
    const struct holder *holder = record_set_find(holders, &id);

    return holder ? holder->index : SAMPLES_NONE;
}

static void set_holder(struct record_set *holders, uint32_t id, uint32_t index)
{
    ((struct holder *)allocated(record_set_get(holders, &id)))->index = index;
}

static uint32_t add_process(struct samples *samples, const struct perf_record *record)
{
    samples->processes =
        allocate_next(samples->processes, samples->process_count, sizeof *samples->processes);
    samples->processes[samples->process_count] = (struct sampled_process){
        .pid = record->pid,
        .program = SAMPLES_NONE,
        .predecessor = SAMPLES_NONE,
        .start_ns = record->time_ns,
        .any_thread = SAMPLES_NONE,
    };
    set_holder(&samples->pids, record->pid, samples->process_count);
    return samples->process_count++;
}

static uint32_t append_thread(struct samples *samples, struct sampled_thread thread)
{
    samples->threads = allocate_next(samples->threads, samples->thread_count, sizeof thread);
    samples->threads[samples->thread_count] = thread;
    return samples->thread_count++;
}

static uint32_t add_thread(struct samples *samples, uint32_t process,
                           const struct perf_record *record)
{
    uint32_t thread = append_thread(samples, (struct sampled_thread){.process = process,
                                                                     .tid = record->tid,
                                                                     .start_ns = record->time_ns});

    samples->processes[process].live_threads++;
    set_holder(&samples->tids, record->tid, thread);
    return thread;
}

/* The record's thread, which perf may not have seen start. */
static struct sampled_thread *thread_of(struct samples *samples, const struct perf_record *record)
{
    uint32_t process = holder_of(&samples->pids, record->pid);
    uint32_t index = holder_of(&samples->tids, record->tid);

    if (process == SAMPLES_NONE)
        process = add_process(samples, record);
    if (index == SAMPLES_NONE || samples->threads[index].process != process)
        index = add_thread(samples, process, record);

    struct sampled_thread *thread = &samples->threads[index];
    thread->end_ns = larger_of(thread->end_ns, record->time_ns);
    samples->processes[process].end_ns =
        larger_of(samples->processes[process].end_ns, record->time_ns);
    return thread;
}

static void set_name(struct samples *samples, struct sampled_thread *thread, const char *name)
{
    struct sampled_process *process = &samples->processes[thread->process];

    memset(thread->name, 0, sizeof thread->name);
    memmove(thread->name, name, strnlen(name, sizeof thread->name - 1));
    if (!*process->name && thread->tid == process->pid)
        memcpy(process->name, thread->name, sizeof process->name);
}

static void end_process(struct sampled_process *process, uint64_t time_ns)
{
    process->live_threads = 0;
    process->end_ns = larger_of(process->end_ns, time_ns);
    address_space_free(&process->space);
}

static void take_exec(struct samples *samples, const struct perf_record *record)
{
    uint32_t before = holder_of(&samples->pids, record->pid);

    if (before != SAMPLES_NONE)
        end_process(&samples->processes[before], record->time_ns);

    uint32_t process = add_process(samples, record);
    samples->processes[process].predecessor = before;
    set_name(samples, thread_of(samples, record), record->data);
}

static void take_start(struct samples *samples, const struct perf_record *record)
{
    uint32_t parent = holder_of(&samples->tids, record->parent.tid);
    uint32_t process = holder_of(&samples->pids, record->pid);
    bool is_fork = record->pid != record->parent.pid;

    if (is_fork || process == SAMPLES_NONE)
        process = add_process(samples, record);

    uint32_t thread = add_thread(samples, process, record);
    if (parent == SAMPLES_NONE)
        return;
    set_name(samples, &samples->threads[thread], samples->threads[parent].name);
    if (is_fork) {
        const struct sampled_process *from = &samples->processes[samples->threads[parent].process];

        samples->processes[process].space = address_space_copy(&from->space);
        samples->processes[process].program = from->program;
    }
}

static void take_end(struct samples *samples, const struct perf_record *record)
{
    struct sampled_thread *thread = thread_of(samples, record);
    struct sampled_process *process = &samples->processes[thread->process];

    if (!thread->has_ended && process->live_threads && !--process->live_threads)
        end_process(process, record->time_ns);
    thread->has_ended = true;
}

/* ---- Files ---- */

static uint64_t path_key(const char *path)
{
    size_t length = strlen(path);

    return (uint64_t)hash_bytes(path, length) << 32 | hash_bytes(path, length / 2);
}

static void take_build_id(struct samples *samples, const struct perf_record *record)
{
    struct listed_build_id *listed =
        allocated(record_set_get(&samples->build_ids, &(uint64_t){path_key(record->data)}));

    listed->id = record->build_id;
}

static void take_mapping(struct samples *samples, const struct perf_record *record)
{
    const struct listed_build_id *listed =
        record_set_find(&samples->build_ids, &(uint64_t){path_key(record->data)});
    struct perf_mapping mapped = record->mapping;
    uint64_t unix_ns = samples->clock_to_unix_ns ? record->time_ns + samples->clock_to_unix_ns
                                                 : samples->end_unix_ns;

    if (mapped.start + mapped.length <= mapped.start)
        return;
    if (listed && mapped.inode)
        mapped.build_id = listed->id;

    uint32_t binary = binaries_find(&samples->binaries, record->data, &mapped, unix_ns);
    uint32_t index = thread_of(samples, record)->process;
    struct sampled_process *process = &samples->processes[index];

    if (process->program == SAMPLES_NONE)
        process->program = binary;
    address_space_map(&process->space, (struct mapping){mapped.start, mapped.start + mapped.length,
                                                        mapped.offset, binary});
}

/* ---- Samples ---- */

static uint32_t node_index(const struct samples *samples, const struct stack_node *node)
{
    return node - samples_node(samples, 0);
}

/* The node of the stack's innermost frame. SAMPLES_NONE if there is none, unless it may `add`. */
static uint32_t find_node(struct samples *samples, uint32_t thread, const struct stack *stack,
                          bool add)
{
    struct stack_node_key key = {{.address = stack->root}, thread, SAMPLES_NONE};

    for (size_t depth = stack->depth;; key.place = stack->frames[--depth]) {
        const struct stack_node *node = add ? allocated(record_set_get(&samples->nodes, &key))
                                            : record_set_find(&samples->nodes, &key);
        if (!node)
            return SAMPLES_NONE;
        key.parent = node_index(samples, node);
        if (!depth)
            return key.parent;
    }
}

/* Once the tree is full, a new stack keeps only its innermost frames. */
static uint32_t add_stack(struct samples *samples, uint32_t thread, struct stack *stack)
{
    uint32_t node = find_node(samples, thread, stack, samples->nodes.count < MOST_NODES);

    if (node != SAMPLES_NONE)
        return node;
    if (stack->depth > FRAMES_WHEN_FULL) {
        stack->depth = FRAMES_WHEN_FULL;
        stack->root = ROOT_CUT;
    }
    return find_node(samples, thread, stack, true);
}

uint64_t samples_period_ns(const struct samples *samples)
{
    const struct perf_event_attr *event = samples->event;

    return event->freq ? 1000000000 / event->sample_freq
                       : smaller_of(event->sample_period, LONGEST_PERIOD);
}

/* A sample that directly follows one of the same stack lengthens that one's stretch. */
static void add_stretch(struct samples *samples, struct sampled_thread *thread,
                        struct sampled_stretch stretch)
{
    struct stretch_list *list = &samples->stretches;
    struct sampled_stretch *last =
        thread->last_stretch < list->count ? &list->items[thread->last_stretch] : NULL;

    if (last && last->node == stretch.node &&
        stretch.start_ns <= last->end_ns + samples_period_ns(samples) / 2) {
        stretch_join(last, &stretch);
        return;
    }
    thread->last_stretch = stretch_list_add(list, stretch);
    if (list->count > samples->most_stretches) {
        stretch_list_shorten(list, MOST_STRETCHES / 2);
        samples->most_stretches = larger_of(MOST_STRETCHES, 2 * list->count);
    }
}

static void take_sample(struct samples *samples, const struct perf_record *record)
{
    struct sampled_thread *thread = thread_of(samples, record);
    struct sampled_process *process = &samples->processes[thread->process];
    struct stack *stack = unwinder_unwind(samples->unwinder, &process->space, record);
    struct sampled_stretch stretch = {
        .start_ns = subtract_known(record->time_ns, samples_period_ns(samples)),
        .end_ns = record->time_ns,
        .weight = smaller_of(record->sample.period, LONGEST_PERIOD),
        .samples = 1,
        .node = add_stack(samples, thread - samples->threads, stack),
    };

    /* What ran before perf did has no start, and begins with its first sample. */
    thread->start_ns = thread->start_ns ? thread->start_ns : stretch.start_ns;
    process->start_ns = process->start_ns ? process->start_ns : stretch.start_ns;
    add_stretch(samples, thread, stretch);
    process->sample_count++;
    samples->count++;
    samples->weight += stretch.weight;
    samples->cut_count += stack->root == ROOT_CUT;
    samples->too_deep_count += stack->is_too_deep;
}

void samples_add_time(struct samples *samples, uint32_t process, enum stack_root root,
                      struct sampled_stretch stretch)
{
    uint32_t *thread = &samples->processes[process].any_thread;

    if (*thread == SAMPLES_NONE)
        *thread = append_thread(samples, (struct sampled_thread){.process = process});

    struct stack_node_key key = {{.address = root}, *thread, SAMPLES_NONE};
    stretch.node = node_index(samples, allocated(record_set_get(&samples->nodes, &key)));
    stretch_list_add(&samples->stretches, stretch);
}

void samples_add_record(void *context, const struct perf_record *record)
{
    struct samples *samples = context;

    samples->awaits_exec &= record->kind != RECORD_EXEC;
    if (samples->awaits_exec && record->kind != RECORD_HOST)
        return;
    samples->latest_ns = larger_of(samples->latest_ns, record->time_ns);
    switch (record->kind) {
    case RECORD_SAMPLE:
        if (record->pid) /* 0 is an idle processor */
            take_sample(samples, record);
        break;
    case RECORD_MAPPING:
        take_mapping(samples, record);
        break;
    case RECORD_NAME:
        set_name(samples, thread_of(samples, record), record->data);
        break;
    case RECORD_EXEC:
        take_exec(samples, record);
        break;
    case RECORD_START:
        take_start(samples, record);
        break;
    case RECORD_END:
        take_end(samples, record);
        break;
    case RECORD_LOST:
        samples->lost_count += smaller_of(record->lost_count, UINT32_MAX);
        break;
    case RECORD_BUILD_ID:
        take_build_id(samples, record);
        break;
    case RECORD_HOST:
        free(samples->host);
        samples->host = allocated(strdup(record->data));
        break;
    }
}
