#include "cli/input/files/sources.h"

#include "cli/base/allocate.h"
#include "cli/base/message.h"
#include "cli/base/names.h"
#include "cli/base/walk.h"
#include "cli/input/files/input_file.h"
#include "common/base/record_set.h"

#include <fnmatch.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* A build tree has thousands of files that are no traces. */
enum { MOST_NAMED = 10 };

static bool is_link(const char *path)
{
    struct stat file;
    return !lstat(path, &file) && S_ISLNK(file.st_mode);
}

static struct source *add_source(struct sources *sources, const char *path)
{
    sources->items = allocate_next(sources->items, sources->count, sizeof *sources->items);
    struct source *source = &sources->items[sources->count++];
    source->path = allocated(strdup(path));
    return source;
}

static struct process_key key_of(const struct profile_process *process)
{
    if (process->id)
        return (struct process_key){.id = process->id};
    return (struct process_key){0, process->pid, process->start_unix_ns, process->duration_ns};
}

/* Frees the profile. */
static void take_processes(struct source *source, struct profile *profile)
{
    free(source->processes);
    free(source->counted);
    source->process_count = profile->process_count;
    source->processes = allocate(profile->process_count, sizeof *source->processes);
    source->counted = allocate(profile->process_count, sizeof *source->counted);
    for (size_t index = 0; index < profile->process_count; index++) {
        const struct profile_process *process = &profile->processes[index];
        source->processes[index] = (struct source_process){key_of(process), process->start_unix_ns,
                                                           process->duration_ns, process->complete};
        source->counted[index] = true;
    }
    profile_free(profile);
}

/* Adds the file, if it is a trace. */
static struct source *identify(struct sources *sources, const char *path, struct input_error *error)
{
    struct profile profile = {0};
    if (!input_file_identify(path, &profile, error))
        return NULL;

    struct source *source = add_source(sources, path);
    source->linked = is_link(path);
    source->merged = input_file_is_merged(path, &profile);
    take_processes(source, &profile);
    return source;
}

/* ---- Folders ---- */

/* The search of one folder. */
struct search {
    struct sources *sources;
    enum input_purpose purpose;
    const char *subfolder; /* the last one met directly in it */
    bool has_objects;
    size_t skipped;
};

static void skip(struct search *search, const char *path, const char *cause)
{
    if (search->skipped++ < MOST_NAMED)
        message_warn("skipped %s: %s", path, cause);
}

static void examine_file(struct search *search, const struct walk *file)
{
    struct input_error error;
    struct source *source = identify(search->sources, file->path, &error);

    search->has_objects |= !fnmatch("*.o", file->name, 0);
    if (source)
        source->subfolder = file->depth > 1 ? search->subfolder : NULL;
    else if (error.fault == INPUT_UNUSABLE)
        message_exit("%s: %s", file->path, error.cause);
    else if (search->purpose == INPUT_FOR_GATE && input_file_names_recording(file->name))
        message_exit("%s: the gate refuses an incomplete trace: this process recorded nothing; "
                     "run it again to its end, or pass --allow-incomplete",
                     file->path);
    else
        skip(search, file->path, error.cause);
}

static void examine(struct search *search, const struct walk *entry)
{
    if (entry->kind == WALK_UNREADABLE)
        message_exit("%s: %m", entry->path);
    if (entry->kind == WALK_FOLDER) {
        if (entry->depth == 1)
            search->subfolder = name_intern(entry->name);
    } else if (!is_regular_file(entry->path)) {
        skip(search, entry->path, "not a regular file");
    } else if (!fnmatch(".*.tmp", entry->name, 0)) {
        skip(search, entry->path, "a file that was never finished");
    } else {
        examine_file(search, entry);
    }
}

static void add_folder(struct sources *sources, const char *folder, enum input_purpose purpose)
{
    struct search search = {.sources = sources, .purpose = purpose};
    struct walk walk = walk_start(folder);
    size_t first = sources->count;
    bool linked = is_link(folder);

    while (walk_next(&walk))
        examine(&search, &walk);
    walk_end(&walk);
    if (search.skipped > MOST_NAMED)
        message_warn("skipped %zu more in %s", search.skipped - MOST_NAMED, folder);
    if (sources->count == first)
        message_exit("%s: there is no trace in this folder", folder);

    for (size_t index = first; index < sources->count; index++) {
        sources->items[index].folder = folder;
        sources->items[index].among_objects = search.has_objects;
        sources->items[index].linked |= linked;
    }
}

/* ---- One file by several names ---- */

/* Interned. */
static const char *real_path(const char *path)
{
    char real[PATH_MAX];
    return name_intern(realpath(path, real) ? real : path);
}

struct real_file {
    const char *key; /* its real path */
    const struct source *first;
};

/* The first source that was asked about and is the same file. */
static const struct source *first_with_file(struct record_set *files, const struct source *source)
{
    const char *real = real_path(source->path);
    struct real_file *file = allocated(record_set_get(files, &real));

    if (!file->first)
        file->first = source;
    return file->first;
}

static void drop_links(struct sources *sources)
{
    struct record_set files = RECORD_SET(struct real_file);
    struct source *end = sources->items + sources->count;

    for (const struct source *source = sources->items; source < end; source++)
        if (!source->linked)
            first_with_file(&files, source);
    for (struct source *source = sources->items; source < end; source++) {
        const struct source *first = source->linked ? first_with_file(&files, source) : source;

        source->dropped = first != source;
        if (source->dropped)
            message_warn("skipped %s: a link to %s", source->path, first->path);
    }
    record_set_free(&files);
    sources_prune(sources);
}

/* ---- Other tools' processes ---- */

static bool has_foreign_process(const struct sources *sources)
{
    for (size_t at = 0; at < sources->count; at++)
        for (size_t index = 0; index < sources->items[at].process_count; index++)
            if (!sources->items[at].processes[index].key.id)
                return true;
    return false;
}

/* Such a trace must be read to its end for that. Any fault in it is told when its turn comes. */
static void learn_foreign_processes(struct sources *sources)
{
    for (struct source *source = sources->items; source < sources->items + sources->count;
         source++) {
        struct profile profile = {0};
        struct input_error error;

        if (!source->process_count && is_regular_file(source->path) &&
            input_file_read(source->path, false, &profile, &error))
            take_processes(source, &profile);
    }
}

/* ---- Arguments ---- */

static void add_argument(struct sources *sources, const char *path, enum input_purpose purpose)
{
    struct input_error error;

    if (is_folder(path))
        add_folder(sources, path, purpose);
    else if (!access(path, F_OK) && !is_regular_file(path))
        add_source(sources, path); /* A pipe can be read only once. */
    else if (!identify(sources, path, &error))
        message_exit("%s: %s", path, error.cause);
}

struct sources sources_list(char *const *paths, size_t path_count, enum input_purpose purpose)
{
    struct sources sources = {0};

    for (size_t index = 0; index < path_count; index++)
        add_argument(&sources, paths[index], purpose);
    if (!sources.count)
        message_exit("there is no trace to read");
    drop_links(&sources);
    if (has_foreign_process(&sources))
        learn_foreign_processes(&sources);
    return sources;
}

static void source_free(struct source *source)
{
    profile_free(&source->held);
    free(source->path);
    free(source->processes);
    free(source->counted);
}

void sources_free(struct sources *sources)
{
    for (size_t index = 0; index < sources->count; index++)
        source_free(&sources->items[index]);
    free(sources->items);
    *sources = (struct sources){0};
}

size_t source_counted(const struct source *source)
{
    size_t count = 0;
    for (size_t index = 0; index < source->process_count; index++)
        count += source->counted[index];
    return count;
}

void sources_prune(struct sources *sources)
{
    size_t kept = 0;

    for (size_t index = 0; index < sources->count; index++) {
        struct source *source = &sources->items[index];
        if (source->dropped)
            source_free(source);
        else
            sources->items[kept++] = *source;
    }
    sources->count = kept;
}
