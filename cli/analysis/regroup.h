/* --categories: gives a profile the categories that another filter would have given it. */
#ifndef TTRACE_REGROUP_H
#define TTRACE_REGROUP_H

#include "common/filter/filter.h"
#include "common/profile/profile.h"

struct regrouping {
    struct filter *filter;
    char *folder;        /* the filter's, absolute; NULL if it has none, as when it is a pipe */
    bool has_matched;    /* the filter has given some site a category */
    bool *matched_names; /* as filter_mark_literals() sets them */
};

/* The setter of --categories, for a `struct regrouping`. Exits unless the file is a filter with
 * categories. */
void regrouping_set(void *field, const char *path);

/* A function that the filter gives no category takes its caller's. Any other scope keeps its own
 * unless the filter gives it one, and so does time that is no function's, such as "(openmp)".
 *
 * A trace records which category called sampled code, and not which function. If the filter splits
 * that category, the timed scope around the code takes the caller's place. */
void regrouping_apply(struct regrouping *regrouping, struct profile *profile);

/* Call after the last profile. Warns of a filter, or of names in it, that matched nothing. */
void regrouping_check(const struct regrouping *regrouping);

/* All zeros is allowed. */
void regrouping_free(struct regrouping *regrouping);

#endif
