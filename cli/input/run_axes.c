#include "cli/input/run_axes.h"

#include "cli/base/allocate.h"
#include "cli/base/message.h"
#include "cli/base/walk.h"
#include "cli/input/files/input_file.h"

#include <stdlib.h>

struct extents {
    const struct since *since;
    struct process_extent *items;
    size_t count;
};

static void add_extent(struct extents *extents, uint64_t id, uint64_t start_unix_ns,
                       uint64_t duration_ns)
{
    extents->items = allocate_next(extents->items, extents->count, sizeof *extents->items);
    extents->items[extents->count++] = (struct process_extent){
        start_unix_ns, extents->since ? since_skipped_ns(extents->since, id) : 0, duration_ns};
}

static void add_listed(struct extents *extents, const struct source *source)
{
    for (size_t index = 0; index < source->process_count; index++) {
        const struct source_process *process = &source->processes[index];
        if (source->counted[index])
            add_extent(extents, process->key.id, process->start_unix_ns, process->duration_ns);
    }
}

/* False if the file has gone, as a recording does when its process ends. */
static bool add_by_reading(struct extents *extents, struct source *source, bool is_alone)
{
    bool is_held = is_alone || !is_regular_file(source->path);
    struct input_error error;

    if (!input_file_read(source->path, is_held, &source->held, &error)) {
        if (error.fault != INPUT_MISSING)
            message_exit("%s: %s", source->path, error.cause);
        return false;
    }
    for (size_t index = 0; index < source->held.process_count; index++) {
        const struct profile_process *process = &source->held.processes[index];
        add_extent(extents, process->id, process->start_unix_ns, process->duration_ns);
    }
    if (!is_held)
        profile_free(&source->held);
    return true;
}

/* A lone source is read at once, so that the end of a live process is that of its profile. */
static void add_source(struct extents *extents, struct source *source, bool is_alone)
{
    if ((source->process_count && !is_alone) || !add_by_reading(extents, source, is_alone))
        add_listed(extents, source);
}

struct run_axes run_axes_find(struct sources *sources, const struct since *since,
                              const struct window *window)
{
    struct run_axes found = {.axes = allocate(sources->run_count, sizeof *found.axes)};
    const struct axis *longest = found.axes;

    for (size_t index = 0; index < sources->count;) {
        struct extents extents = {.since = since};
        size_t run = sources->items[index].run;

        for (; index < sources->count && sources->items[index].run == run; index++)
            add_source(&extents, &sources->items[index], sources->count == 1);
        found.axes[run] = axis_of(extents.items, extents.count, window);
        found.shown = period_union(found.shown, axis_shown(&found.axes[run]));
        if (found.axes[run].run.end_ns > longest->run.end_ns)
            longest = &found.axes[run];
        free(extents.items);
    }
    if (!period_length(found.shown) && window_is_set(window))
        axis_require_time(longest);
    return found;
}
