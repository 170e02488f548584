/* The files that TRACE arguments stand for. */
#ifndef TTRACE_SOURCES_H
#define TTRACE_SOURCES_H

#include "cli/input/files/input_purpose.h"
#include "common/profile/profile.h"

/* One process in a file. */
struct source_process {
    /* Its id. One from another tool has none, and goes by the other three instead. */
    struct process_key {
        uint64_t id, pid, start_unix_ns, duration_ns;
    } key;
    uint64_t start_unix_ns, duration_ns;
    bool complete;
};

struct source {
    char *path;
    const char *folder;    /* the argument below which it was found, or NULL */
    const char *subfolder; /* of `folder`, that holds it at any depth; interned, or NULL */
    bool among_objects;    /* `folder` has .o files */
    bool linked;           /* it, or `folder`, is a symbolic link */
    bool merged;
    bool dropped;
    size_t run;
    /* None are known of a pipe; nor of another tool's trace, unless a merged one may hold them. */
    struct source_process *processes;
    size_t process_count;
    bool *counted;       /* for each of them; all true at first */
    struct profile held; /* empty, unless the file has been read ahead of its turn */
};

struct sources {
    struct source *items;
    size_t count, run_count;
};

/* Lists the files in the order of the arguments, with no runs yet. It searches folders to any
 * depth, and says what it skips there. Exits if a path is no trace, or a folder holds none. */
struct sources sources_list(char *const *paths, size_t path_count, enum input_purpose purpose);
void sources_free(struct sources *sources);

/* How many of the file's processes are counted. */
size_t source_counted(const struct source *source);

/* Takes out those that are `dropped`. */
void sources_prune(struct sources *sources);

#endif
