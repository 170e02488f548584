/* The C and C++ files below a folder. */
#ifndef TTRACE_SOURCE_TREE_H
#define TTRACE_SOURCE_TREE_H

#include <stdbool.h>
#include <stddef.h>

struct source_file {
    char *name;
    bool is_header;
};

struct source_folder {
    char *path;                /* from the top, with a final slash; empty for the top itself */
    size_t depth;              /* 0 for the top */
    struct source_file *files; /* by name */
    size_t file_count;
    size_t source_count; /* files that are no headers */
};

/* The folders that have such files themselves: by depth, then by name. */
struct source_tree {
    char *top; /* absolute */
    struct source_folder *folders;
    size_t folder_count;
};

/* Passes over hidden folders and those of build systems, and follows no link to a folder. Exits if
 * `top` cannot be read; a folder below it that cannot is named on stderr. */
struct source_tree source_tree_read(const char *top);

void source_tree_free(struct source_tree *tree);

#endif
