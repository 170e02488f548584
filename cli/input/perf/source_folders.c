#include "cli/input/perf/source_folders.h"

#include "cli/base/allocate.h"

#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

enum { CROWDED_FOLDER = 10 };

/* With its final slash. */
static size_t folder_length(const char *path)
{
    return basename(path) - path;
}

static size_t stem_end(const char *path)
{
    const char *dot = strrchr(basename(path), '.');

    return dot ? (size_t)(dot - path) : strlen(path);
}

void source_folders_add(void *context, const char *path)
{
    struct source_folders *folders = context;
    size_t shared = 0;

    folders->paths = allocate_next(folders->paths, folders->count, sizeof *folders->paths);
    folders->paths[folders->count] = allocated(strdup(path));
    if (!folders->count++)
        folders->top_length = folder_length(path);
    for (size_t at = 0; at < folders->top_length && path[at] == folders->paths[0][at]; at++)
        shared = path[at] == '/' ? at + 1 : shared;
    folders->top_length = shared;
}

void source_folders_free(struct source_folders *folders)
{
    for (size_t index = 0; index < folders->count; index++)
        free(folders->paths[index]);
    free(folders->paths);
}

static bool says_nothing(const char *part)
{
    return !strcmp(part, "src") || !strcmp(part, "source") || !strcmp(part, "sources") ||
           !strcmp(part, "include");
}

/* The last two parts below the top that say something; or else the folder's own name. */
static char *folder_category(const struct source_folders *folders, const char *path)
{
    char *folder = allocated(strndup(path, folder_length(path))), *rest = folder, *name;
    const char *parts[2] = {NULL, NULL}, *own = "top";

    for (char *part; (part = strsep(&rest, "/")) && rest;) {
        own = *part ? part : own;
        if (*part && (size_t)(part - folder) >= folders->top_length && !says_nothing(part)) {
            parts[0] = parts[1];
            parts[1] = part;
        }
    }
    name = parts[0] ? allocate_printf("%s/%s", parts[0], parts[1])
                    : allocated(strdup(parts[1] ? parts[1] : own));
    free(folder);
    return name;
}

char *source_folders_category(const struct source_folders *folders, const char *path)
{
    size_t length = folder_length(path), stem = stem_end(path), beside = 0;
    bool has_source = path[stem] && (path[stem + 1] == 'c' || path[stem + 1] == 'C');

    for (size_t index = 0; index < folders->count; index++) {
        const char *source = folders->paths[index];

        beside += !strncmp(source, path, length) && !strchr(source + length, '/');
        has_source |= !strncmp(source, path, stem) && stem_end(source) == stem;
    }

    /* With none beside it, a source was included by another or named by #line. */
    if (!beside || beside == folders->count ||
        (beside >= CROWDED_FOLDER && 2 * beside > folders->count))
        return has_source && stem > length ? allocated(strndup(path + length, stem - length))
                                           : NULL;
    return folder_category(folders, path);
}
