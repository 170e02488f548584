#include "cli/input/files/runs.h"

#include "cli/base/allocate.h"
#include "cli/base/message.h"
#include "common/base/array.h"
#include "common/base/record_set.h"

#include <string.h>

/* The sources of one argument, or of several that are files. */
struct group {
    struct source *first, *end;
};

static bool is_run_name(const char *name)
{
    size_t stem = strlen("run-");
    return !strncmp(name, "run-", stem) && name[stem] &&
           !name[stem + strspn(name + stem, "0123456789")];
}

/* The subfolders of a build tree are parts of one run. */
static bool holds_runs(struct group group)
{
    bool has_subfolders = false, all_named = true;

    for (const struct source *source = group.first; source < group.end; source++) {
        has_subfolders |= source->subfolder != NULL;
        all_named &= !source->subfolder || is_run_name(source->subfolder);
    }
    return has_subfolders && (!group.first->among_objects || all_named);
}

static struct record_set processes_in_subfolders(struct group group)
{
    struct record_set processes = RECORD_SET(struct source_process);

    for (const struct source *source = group.first; source < group.end; source++)
        for (size_t index = 0; source->subfolder && index < source->process_count; index++)
            allocated(record_set_get(&processes, &source->processes[index].key));
    return processes;
}

static bool holds_only(const struct source *source, const struct record_set *processes)
{
    for (size_t index = 0; index < source->process_count; index++)
        if (!record_set_find(processes, &source->processes[index].key))
            return false;
    return true;
}

/* Drops the merged traces that repeat the subfolders. Returns any other that is in none. */
static const struct source *settle_loose(struct group group)
{
    struct record_set processes = processes_in_subfolders(group);
    const struct source *loose = NULL;

    for (struct source *source = group.first; source < group.end; source++) {
        source->dropped = !source->subfolder && source->merged && holds_only(source, &processes);
        if (source->dropped)
            message_warn("skipped %s: it was merged from the runs beside it", source->path);
        else if (!source->subfolder && !loose)
            loose = source;
    }
    record_set_free(&processes);
    return loose;
}

static void number_runs(struct group group, size_t *run_count)
{
    const char *subfolder = NULL;

    for (struct source *source = group.first; source < group.end; source++) {
        if (source->dropped)
            continue;
        *run_count += source->subfolder != subfolder;
        source->run = *run_count;
        subfolder = source->subfolder;
    }
}

static void assign_group(struct group group, enum input_purpose purpose, size_t *run_count)
{
    if (!holds_runs(group))
        return;

    const struct source *loose = settle_loose(group);
    if (!loose)
        number_runs(group, run_count);
    else if (purpose >= INPUT_FOR_MEAN)
        message_exit("%s: this trace is in none of the runs, the subfolders of %s; move it into "
                     "one, or out of the folder",
                     loose->path, loose->folder);
}

static int run_order(const void *left, const void *right)
{
    return ARRAY_COMPARE(((const struct source *)left)->run, ((const struct source *)right)->run);
}

void runs_assign(struct sources *sources, enum input_purpose purpose)
{
    struct source *end = sources->items + sources->count;

    for (struct group group = {sources->items, sources->items}; group.first < end;
         group.first = group.end) {
        while (group.end < end && group.end->folder == group.first->folder)
            group.end++;
        assign_group(group, purpose, &sources->run_count);
    }
    sources_prune(sources);
    allocate_sort(sources->items, sources->count, sizeof *sources->items, run_order);

    /* So far the repeated runs count from 1, and all else is run 0. */
    size_t first_run = sources->items[0].run;
    for (size_t index = 0; index < sources->count; index++)
        sources->items[index].run -= first_run;
    sources->run_count += 1 - first_run;
}
