/* --since: the earlier profiles, and their subtraction from the later ones. */
#ifndef TTRACE_SINCE_H
#define TTRACE_SINCE_H

#include "common/base/record_set.h"
#include "common/profile/profile.h"

struct since {
    const char *path;
    struct profile *profiles;
    size_t count;
    struct record_set processes; /* which of them has each process */
    size_t subtracted, whole;    /* later processes so far */
};

/* `path` is what --since was given. */
struct since since_empty(const char *path);

/* Keeps a copy of an earlier profile, which was read from `path`. Exits if it is another tool's. */
void since_add(struct since *since, const struct profile *profile, const char *path);

/* How long the process of that id had run in the earlier profiles; 0 if it is not in them. */
uint64_t since_skipped_ns(const struct since *since, uint64_t id);

/* Exits if `later`, which was read from `path`, is in fact the earlier of the two. */
void since_apply(struct since *since, struct profile *later, const char *path);

/* Exits if it has had nothing to subtract from, and warns if it had only some of the processes. */
void since_check(const struct since *since);

/* All zeros is allowed. */
void since_free(struct since *since);

#endif
