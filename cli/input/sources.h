/* The files that TRACE arguments stand for. */
#ifndef TTRACE_SOURCES_H
#define TTRACE_SOURCES_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* One process in a file. */
struct source_process {
    uint64_t id, duration_ns;
    bool complete;
};

struct source {
    char *path;
    size_t run;
    /* None are known of a pipe, or of another tool's trace. */
    struct source_process *processes;
    size_t process_count;
    bool *counted; /* for each of them; all true at first */
};

struct sources {
    struct source *items; /* by run */
    size_t count, run_count;
};

/* Searches folders to any depth, and says what it skips there. Exits if a path is no trace, or a
 * folder holds none. */
struct sources sources_list(char *const *paths, size_t count);
void sources_free(struct sources *sources);

/* How many of the file's processes are counted. */
size_t source_counted(const struct source *source);

/* Takes out the files that hold processes, of which none is counted. */
void sources_drop_uncounted(struct sources *sources);

#endif
