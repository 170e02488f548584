/* Goes through all that is below a folder: depth first, and by name, with numbers in their order.
 * It follows no link but the top. */
#ifndef TTRACE_WALK_H
#define TTRACE_WALK_H

#include <fts.h>
#include <stdbool.h>
#include <stddef.h>

struct walk {
    /* The entry at hand. Its texts last until the next. */
    const char *path, *name;
    size_t depth; /* 0 for the top, which comes first */
    enum {
        WALK_FOLDER,
        WALK_UNREADABLE, /* the folder that has just been met; errno says why */
        WALK_OTHER,
    } kind;

    FTS *tree;
    FTSENT *entry;
};

/* Exits if `top` is empty. */
struct walk walk_start(const char *top);
void walk_end(struct walk *walk);

/* False after the last entry. */
bool walk_next(struct walk *walk);

/* Passes over the inside of the folder at hand. */
void walk_skip(struct walk *walk);

/* These follow links. */
bool is_folder(const char *path);
bool is_regular_file(const char *path);

#endif
