/* The options that narrow or regroup the time of any view. */
#ifndef TTRACE_NARROWING_H
#define TTRACE_NARROWING_H

#include "cli/analysis/name_query.h"
#include "cli/analysis/regroup.h"
#include "cli/analysis/thread_query.h"
#include "cli/analysis/time_choice.h"
#include "cli/analysis/tree.h"
#include "cli/base/options.h"
#include "cli/input/input.h"

/* All zeros changes nothing. */
struct narrowing {
    /* Trees keep all kinds of time: this one applies where their figures are read. */
    struct time_choice time;
    struct name_query *ignored;
    size_t ignored_count;
    struct name_query under; /* without the option, it has no text */
    struct thread_query *threads;
    size_t thread_count;
    struct regrouping categories;
    const char *since;
    struct window window;
    bool is_by_interval;
    bool with_time_map; /* trees get one even with no window and no intervals */
    enum input_purpose purpose;
    struct known_names known_names; /* the names of all profiles so far */
};

/* The options, for a subcommand's list of groups. */
struct option_group narrowing_options(struct narrowing *narrowing);

/* Call before the first profile, with the view that is to be shown. Exits if the options do not go
 * with it. */
void narrowing_set_view(struct narrowing *narrowing, enum view_by by);

/* Whether profiles are needed with their timelines and samples. */
bool narrowing_needs_times(const struct narrowing *narrowing);

/* Reads the traces one at a time, visits each narrowed, and returns the number of runs. Exits on
 * bad input. */
size_t narrowing_visit(struct narrowing *narrowing, struct operands traces, tree_visitor *visitor,
                       void *context);

/* For a profile that was read some other way: applies all but `since` and the window, changing
 * the profile. The caller frees the tree. */
struct tree narrowing_apply(struct narrowing *narrowing, struct profile *profile,
                            const struct input_origin *origin);

/* Call after the last profile. Exits, with the nearest names, if a NAME was in none of them. Warns
 * if --categories matched nothing. */
void narrowing_check(const struct narrowing *narrowing);

/* Phrases such as "under main" and "ignoring idle", one for each option but --time. They are
 * interned, and NULL follows the last. The caller frees the array. */
const char **narrowing_phrases(const struct narrowing *narrowing);

void narrowing_free(struct narrowing *narrowing);

#endif
