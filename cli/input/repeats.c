#include "cli/input/repeats.h"

#include "cli/base/allocate.h"
#include "cli/base/message.h"
#include "common/array.h"
#include "common/record_set.h"

enum { MOST_WARNINGS = 5 };

/* The best state of one process in one run. */
struct latest {
    struct latest_key {
        uint64_t run, id;
    } key;
    const struct source *source;
    const struct source_process *process;
};

static int state_order(const struct source_process *left, const struct source_process *right)
{
    if (left->duration_ns != right->duration_ns)
        return ARRAY_COMPARE(left->duration_ns, right->duration_ns);
    return ARRAY_COMPARE(left->complete, right->complete);
}

static struct latest *latest_of(struct record_set *all, const struct source *source, size_t index)
{
    struct latest_key key = {source->run, source->processes[index].id};
    return allocated(record_set_get(all, &key));
}

static void compete(struct record_set *all, const struct source *source, size_t index)
{
    struct latest *latest = latest_of(all, source, index);
    int order = latest->source ? state_order(&source->processes[index], latest->process) : 1;

    if (order > 0 || (order == 0 && source->process_count < latest->source->process_count)) {
        latest->source = source;
        latest->process = &source->processes[index];
    }
}

/* Returns another file that holds one of this one's processes, or NULL. */
static const struct source *settle(struct record_set *all, struct source *source, bool *is_copy)
{
    const struct source *other = NULL;

    for (size_t index = 0; index < source->process_count; index++) {
        const struct latest *latest = latest_of(all, source, index);
        if (!source->processes[index].id || latest->source == source)
            continue;
        other = latest->source;
        *is_copy = source->process_count == 1 && !state_order(source->processes, latest->process);
        source->counted[index] = *is_copy;
    }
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
    sources_drop_uncounted(sources);
}
