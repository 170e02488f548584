/* The rows of a report or of a list of callers, and how nodes add up in them. */
#ifndef TTRACE_ROWS_H
#define TTRACE_ROWS_H

#include "cli/analysis/tree.h"
#include "cli/base/key_set.h"

/* Its strings are interned (names.h); those that do not apply to it are NULL. */
struct row {
    const char *name;
    const char *category; /* of a function, the one in which it spent most */
    const char *file;
    uint32_t line;              /* 0 if unknown */
    int32_t rank;               /* of a thread or a process in an MPI job, or -1 */
    const char *host;           /* of a thread or a process */
    const char *scope, *detail; /* the two parts of a detail's name */
    uint64_t self_ns;
    uint64_t calls, total_ns; /* PROFILE_UNKNOWN where they are not known */
    bool estimated;
};

/* All zeros is empty. */
struct rows {
    struct key_set keys;
    struct row_sum *sums;
    struct key_set category_keys; /* a row and a category */
    uint64_t *category_ns;
    uint64_t nodes_seen;
};

#define NO_ROW UINT32_MAX

/* The index of the key's row. A new one is a copy of `label`, which has no figures yet. */
uint32_t rows_find(struct rows *rows, const struct key *key, const struct row *label);

/* rows_find() for a row that has only a name, and for a function's. */
uint32_t rows_find_name(struct rows *rows, const char *name);
uint32_t rows_find_function(struct rows *rows, const struct tree *tree,
                            const struct profile_site *site);

/* Adds each node to row `row_of[node]`, unless that is NO_ROW. A function's row takes its category
 * from node `named_after[node]`, or from the node itself if `named_after` is NULL. */
void rows_add(struct rows *rows, const struct tree *tree, const uint32_t *row_of,
              const uint32_t *named_after);

/* Lists the row even if it gets no time and no calls. */
void rows_keep(struct rows *rows, uint32_t index);

/* A row by its index, which is below the count of `keys`, as it stands so far. */
const struct row *rows_at(const struct rows *rows, uint32_t index);

/* Orders rows whose figures are equal. */
int row_compare_names(const struct row *a, const struct row *b);

struct row_list {
    struct row *rows; /* the caller's to free */
    size_t count;
    uint64_t self_ns; /* of all of them */
};

/* The rows that have any time or calls, or were kept, longest self time first. */
struct row_list rows_sorted(const struct rows *rows);

void rows_free(struct rows *rows);

#endif
