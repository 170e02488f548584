/* The rows of a report or of a list of callers, and how nodes add up in them. */
#ifndef TTRACE_ROWS_H
#define TTRACE_ROWS_H

#include "cli/analysis/tree.h"
#include "cli/base/key_set.h"

/* What a row spent in one category, or waited in one thing. */
struct row_part {
    uint32_t row;     /* its index among the `struct rows` */
    const char *name; /* interned */
    struct figures figures;
};

/* Its strings are interned (names.h); those that do not apply to it are NULL. */
struct row {
    const char *name;
    const char *category; /* of a function; in a row_list, the one in which it spent most */
    const char *file;
    uint32_t line;              /* 0 if unknown */
    int32_t rank;               /* of a thread or a process in an MPI job, or -1 */
    const char *host;           /* of a thread or a process */
    uint64_t thread_count;      /* how many threads a thread's row stands for */
    const char *scope, *detail; /* the two parts of a detail's name */
    struct period period;       /* of an interval */
    struct figures figures;
    uint64_t total_ns[TIME_KINDS]; /* with its callees; PROFILE_UNKNOWN where that is not known */
    /* Only in a row_list: its categories, and what it waited in. Each has the longest first. */
    struct row_parts {
        const struct row_part *parts;
        size_t count;
    } categories, waits;
};

/* The parts of all rows. */
struct part_set {
    struct key_set keys;
    struct row_part *parts;
};

/* All zeros is empty. */
struct rows {
    struct key_set keys;
    struct row_sum *sums;
    struct part_set categories, waits;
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

/* Adds a part of a node's time, whose total is unknown. */
void rows_add_part(struct rows *rows, uint32_t index, const char *category,
                   const struct figures *figures);

/* Lists the row even if it gets no time and no calls. */
void rows_keep(struct rows *rows, uint32_t index);

/* A row by its index, which is below the count of `keys`, as it stands so far. */
const struct row *rows_at(const struct rows *rows, uint32_t index);

/* Orders rows whose figures are equal. */
int row_compare_names(const struct row *a, const struct row *b);

/* Rows as they are shown, for one kind of time. */
struct row_list {
    struct row *rows;
    size_t count;
    enum time_kind time;
    struct figures sum;
    struct row_part *categories, *waits; /* what the rows point into */
};

/* The rows that have any wall time or calls, or were kept. The longest in `time` comes first, but
 * intervals stay in their order. */
struct row_list rows_sorted(const struct rows *rows, enum time_kind time);
void row_list_free(struct row_list *list);

static inline uint64_t row_list_ns(const struct row_list *list, size_t index)
{
    return figures_time(&list->rows[index].figures, list->time);
}

void rows_free(struct rows *rows);

#endif
