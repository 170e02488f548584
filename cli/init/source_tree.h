/* The C and C++ files below a folder. */
#ifndef TTRACE_SOURCE_TREE_H
#define TTRACE_SOURCE_TREE_H

#include <stdbool.h>
#include <stddef.h>

/* Its texts are interned. */
struct source_file {
    const char *folder; /* from the top, with a final slash; empty for the top itself */
    const char *stem;   /* "lex" */
    const char *ending; /* ".c" */
    size_t depth;       /* of its folder; 0 for the top */
    size_t bytes;
    bool is_header, is_cxx;
    bool has_code; /* false for a header that seems to define no function */
};

struct source_tree {
    char *top;                 /* absolute */
    struct source_file *files; /* depth first, and by name */
    size_t file_count;
};

/* Passes over hidden folders and those of build systems, and follows no link to a folder. Exits if
 * `top` cannot be read; a folder below it that cannot is named on stderr. */
struct source_tree source_tree_read(const char *top);

void source_tree_free(struct source_tree *tree);

#endif
