/* The categories of a binary for which there is no filter. They are those of `ttrace init`: one for
 * each source folder, or for each file where one folder has most of the sources. They depend on the
 * build alone, so that two runs can be compared. */
#ifndef TTRACE_SOURCE_FOLDERS_H
#define TTRACE_SOURCE_FOLDERS_H

#include <stddef.h>

/* All zeros is empty. */
struct source_folders {
    char **paths; /* of the files that were compiled */
    size_t count;
    size_t top_length; /* of the folder that has them all, with its slash */
};

/* Copies the path. The context is the folders. */
void source_folders_add(void *context, const char *path);

/* NULL for a header that belongs to no source, whose time counts for its callers. The caller frees
 * it. */
char *source_folders_category(const struct source_folders *folders, const char *path);

void source_folders_free(struct source_folders *folders);

#endif
