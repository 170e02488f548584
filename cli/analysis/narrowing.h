/* --ignore, --under, --categories and --since: what narrows or regroups the time of any view. */
#ifndef TTRACE_NARROWING_H
#define TTRACE_NARROWING_H

#include "cli/analysis/known_names.h"
#include "cli/analysis/tree.h"
#include "cli/base/options.h"
#include "cli/input/input.h"

/* All zeros changes nothing. */
struct narrowing {
    const char **ignored; /* interned, as is `under` */
    size_t ignored_count;
    const char *under;
    struct filter *categories;
    bool categories_matched; /* in any profile so far */
    const char *since;
    enum input_purpose purpose;
    struct known_names known_names; /* the names of all profiles so far */
};

/* The options, for a subcommand's list of groups. */
struct option_group narrowing_options(struct narrowing *narrowing);

/* Reads the traces one at a time, visits each narrowed, and returns the number of runs. Exits on
 * bad input. */
size_t narrowing_visit(struct narrowing *narrowing, struct operands traces, tree_visitor *visitor,
                       void *context);

/* For a profile that was read some other way: applies all but `since`, changing the profile. The
 * caller frees the tree. */
struct tree narrowing_apply(struct narrowing *narrowing, struct profile *profile);

/* Call after the last profile. Exits, with the nearest names, if a NAME was in none of them. Warns
 * if --categories matched nothing. */
void narrowing_check(const struct narrowing *narrowing);

void narrowing_free(struct narrowing *narrowing);

#endif
