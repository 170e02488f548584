#include "cli/input/sources.h"

#include "cli/base/allocate.h"
#include "cli/base/message.h"
#include "cli/input/input_file.h"
#include "common/array.h"

#include <errno.h>
#include <fnmatch.h>
#include <fts.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

/* A build tree has thousands of files that are no traces. */
enum { MOST_NAMED = 10 };

/* The search of one folder. Its traces get run 0 if they are its own, or else the number of their
 * subfolder. */
struct search {
    struct sources *sources;
    size_t subfolders;    /* those with traces */
    bool in_counted;      /* the current subfolder is one of them */
    char *subfolder_stem; /* the last one's name, without its digits */
    bool stems_differ, has_own_traces, has_objects;
    size_t skipped;
    struct skipped {
        char *path, *cause;
    } named[MOST_NAMED];
};

static struct source *add_source(struct sources *sources, const char *path)
{
    sources->items = allocate_next(sources->items, sources->count, sizeof *sources->items);
    struct source *source = &sources->items[sources->count++];
    source->path = allocated(strdup(path));
    return source;
}

/* Adds the file, if it is a trace. */
static struct source *identify(struct sources *sources, const char *path, struct input_error *error)
{
    struct profile profile = {0};
    if (!input_file_identify(path, &profile, error))
        return NULL;

    struct source *source = add_source(sources, path);
    source->process_count = profile.process_count;
    source->processes = allocate(profile.process_count, sizeof *source->processes);
    source->counted = allocate(profile.process_count, sizeof *source->counted);
    for (size_t index = 0; index < profile.process_count; index++) {
        const struct profile_process *process = &profile.processes[index];
        source->processes[index] =
            (struct source_process){process->id, process->duration_ns, process->complete};
        source->counted[index] = true;
    }
    profile_free(&profile);
    return source;
}

/* ---- Folders ---- */

static void skip(struct search *search, const FTSENT *entry, const char *cause)
{
    if (search->skipped < MOST_NAMED)
        search->named[search->skipped] =
            (struct skipped){allocated(strdup(entry->fts_path)), allocated(strdup(cause))};
    search->skipped++;
}

static void tell_skipped(struct search *search)
{
    struct skipped *named = search->named;

    if (search->skipped > MOST_NAMED)
        message_warn("skipped %zu files that are not traces: %s, %s, %s and others",
                     search->skipped, named[0].path, named[1].path, named[2].path);
    for (size_t index = 0; index < search->skipped && index < MOST_NAMED; index++) {
        if (search->skipped <= MOST_NAMED)
            message_warn("skipped %s: %s", named[index].path, named[index].cause);
        free(named[index].path);
        free(named[index].cause);
    }
}

static char *without_digits(const char *name)
{
    char *stem = allocate(strlen(name) + 1, 1), *end = stem;
    for (; *name; name++)
        if (*name < '0' || *name > '9')
            *end++ = *name;
    return stem;
}

static size_t subfolder_number(struct search *search, const FTSENT *entry)
{
    if (entry->fts_level == 1) {
        search->has_own_traces = true;
        return 0;
    }
    while (entry->fts_level > 1)
        entry = entry->fts_parent;
    if (search->in_counted)
        return search->subfolders;

    char *stem = without_digits(entry->fts_name);
    search->stems_differ |= search->subfolder_stem && strcmp(stem, search->subfolder_stem) != 0;
    free(search->subfolder_stem);
    search->subfolder_stem = stem;
    search->in_counted = true;
    return ++search->subfolders;
}

static void examine_file(struct search *search, const FTSENT *entry)
{
    struct stat file;
    if (stat(entry->fts_path, &file) || !S_ISREG(file.st_mode)) {
        skip(search, entry, "not a regular file");
        return;
    }
    if (!fnmatch(".*.tmp", entry->fts_name, 0)) {
        skip(search, entry, "a file that was never finished");
        return;
    }
    search->has_objects |= !fnmatch("*.o", entry->fts_name, 0);

    struct input_error error;
    struct source *source = identify(search->sources, entry->fts_path, &error);
    if (source)
        source->run = subfolder_number(search, entry);
    else if (error.fault == INPUT_UNUSABLE)
        message_exit("%s: %s", entry->fts_path, error.cause);
    else
        skip(search, entry, error.cause);
}

static void examine(struct search *search, const FTSENT *entry)
{
    switch (entry->fts_info) {
    case FTS_D:
        search->in_counted &= entry->fts_level > 1;
        break;
    case FTS_DP:
    case FTS_DC:
        break;
    case FTS_DNR:
    case FTS_ERR:
        message_exit("%s: %s", entry->fts_path, strerror(entry->fts_errno));
    default:
        examine_file(search, entry);
    }
}

static int name_order(const FTSENT **left, const FTSENT **right)
{
    return strverscmp((*left)->fts_name, (*right)->fts_name);
}

static void walk(struct search *search, char *folder)
{
    FTS *tree = fts_open((char *[]){folder, NULL},
                         FTS_PHYSICAL | FTS_COMFOLLOW | FTS_NOCHDIR | FTS_NOSTAT, name_order);
    if (!tree)
        message_exit("%s: %s", folder, strerror(errno));
    for (const FTSENT *entry; (entry = fts_read(tree));)
        examine(search, entry);
    fts_close(tree);
}

/* The subfolders of a build tree are parts of one run, unless they are numbered copies of it. */
static bool holds_runs(const struct search *search)
{
    return !search->has_own_traces && !(search->has_objects && search->stems_differ);
}

static void add_folder(struct sources *sources, char *folder)
{
    struct search search = {.sources = sources};
    size_t first = sources->count;

    walk(&search, folder);
    tell_skipped(&search);
    free(search.subfolder_stem);
    if (sources->count == first)
        message_exit("%s: there is no trace in this folder", folder);

    for (size_t index = first; index < sources->count; index++) {
        size_t *run = &sources->items[index].run;
        *run = holds_runs(&search) ? sources->run_count + *run : 0;
    }
    if (holds_runs(&search))
        sources->run_count += search.subfolders;
}

/* ---- Arguments ---- */

static void add_argument(struct sources *sources, char *path)
{
    struct stat file;
    struct input_error error;
    bool exists = !stat(path, &file);

    if (exists && S_ISDIR(file.st_mode))
        add_folder(sources, path);
    else if (exists && !S_ISREG(file.st_mode))
        add_source(sources, path); /* A pipe can be read only once. */
    else if (!identify(sources, path, &error))
        message_exit("%s: %s", path, error.cause);
}

static int run_order(const void *left, const void *right)
{
    return ARRAY_COMPARE(((const struct source *)left)->run, ((const struct source *)right)->run);
}

struct sources sources_list(char *const *paths, size_t count)
{
    struct sources sources = {0};

    for (size_t index = 0; index < count; index++)
        add_argument(&sources, paths[index]);
    if (!sources.count)
        message_exit("no trace was given");
    if (!array_sort(sources.items, sources.count, sizeof *sources.items, run_order))
        out_of_memory();

    /* So far the repeated runs count from 1, and all else is run 0. */
    size_t first_run = sources.items[0].run;
    for (size_t index = 0; index < sources.count; index++)
        sources.items[index].run -= first_run;
    sources.run_count += 1 - first_run;
    return sources;
}

static void source_free(struct source *source)
{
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

void sources_drop_uncounted(struct sources *sources)
{
    size_t kept = 0;

    for (size_t index = 0; index < sources->count; index++) {
        struct source *source = &sources->items[index];
        if (source->process_count && !source_counted(source))
            source_free(source);
        else
            sources->items[kept++] = *source;
    }
    sources->count = kept;
}
