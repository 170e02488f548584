#include "cli/input/files/repeats.h"

#include "cli/base/allocate.h"
#include "cli/base/message.h"
#include "common/base/array.h"
#include "common/base/record_set.h"

enum { MOST_WARNINGS = 5 };

/* The best state of one process in one run. */
struct latest {
    struct latest_key {
        uint64_t run;
        struct process_key process;
    } key;
    const struct source *source;
    const struct source_process *process;
    /* Other tools' processes may share a key. So many have it in their own traces, and so many of
     * those have been found in the merged trace `matcher`. */
    size_t originals, matched;
    const struct source *matcher;
};

static int state_order(const struct source_process *left, const struct source_process *right)
{
    if (left->duration_ns != right->duration_ns)
        return ARRAY_COMPARE(left->duration_ns, right->duration_ns);
    return ARRAY_COMPARE(left->complete, right->complete);
}

static struct latest *latest_of(struct record_set *all, const struct source *source, size_t index)
{
    struct latest_key key = {source->run, source->processes[index].key};
    return allocated(record_set_get(all, &key));
}

/* Of two files with one state, the one that is nearer to the process wins. */
static bool beats(const struct source *source, size_t index, const struct latest *latest)
{
    int order = latest->source ? state_order(&source->processes[index], latest->process) : 1;

    if (order)
        return order > 0;
    if (source->merged != latest->source->merged)
        return !source->merged;
    return source->process_count < latest->source->process_count;
}

static void compete(struct record_set *all, const struct source *source, size_t index)
{
    struct latest *latest = latest_of(all, source, index);

    latest->originals += !source->merged;
    if (beats(source, index, latest)) {
        latest->source = source;
        latest->process = &source->processes[index];
    }
}

static bool is_repeat(struct latest *latest, const struct source *source)
{
    if (latest->key.process.id)
        return latest->source != source;
    if (latest->matcher != source)
        latest->matched = 0;
    latest->matcher = source;
    return source->merged && latest->matched++ < latest->originals;
}

/* Returns another file that holds one of this one's processes, or NULL. */
static const struct source *settle(struct record_set *all, struct source *source, bool *is_copy)
{
    const struct source *other = NULL;

    for (size_t index = 0; index < source->process_count; index++) {
        struct latest *latest = latest_of(all, source, index);
        if (!is_repeat(latest, source))
            continue;
        other = latest->source;
        *is_copy = source->process_count == 1 && source->merged == other->merged &&
                   !state_order(source->processes, latest->process);
        source->counted[index] = *is_copy;
    }
    source->dropped = other && !source_counted(source);
    return other;
}

void repeats_resolve(struct sources *sources)
{
    struct record_set all = RECORD_SET(struct latest);
    size_t repeats = 0;

    for (size_t at = 0; at < sources->count; at++)
        for (size_t index = 0; index < sources->items[at].process_count; index++)
            compete(&all, &sources->items[at], index);

    for (size_t at = 0; at < sources->count; at++) {
        struct source *source = &sources->items[at];
        bool is_copy = false;
        const struct source *other = settle(&all, source, &is_copy);
        if (!other || repeats++ >= MOST_WARNINGS)
            continue;
        if (is_copy)
            message_warn("%s is a copy of %s; both are counted", source->path, other->path);
        else
            message_warn("%s and %s hold the same process; it is counted once, from the latter",
                         source->path, other->path);
    }
    if (repeats > MOST_WARNINGS)
        message_warn("%zu more files repeat a process", repeats - MOST_WARNINGS);
    record_set_free(&all);
    sources_prune(sources);
}
