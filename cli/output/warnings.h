/* What a summary says about how far its figures can be trusted. */
#ifndef TTRACE_WARNINGS_H
#define TTRACE_WARNINGS_H

#include "cli/analysis/summary.h"

/* A word for a kind of loss, as the JSON has it. */
const char *warnings_loss_name(enum profile_loss loss);

/* What a reader of one kind of time has to be told: a sentence each on incomplete traces, losses,
 * time with no samples, and so on. The sentences are interned, and hold users' text that is not
 * escaped. */
struct warnings {
    const char *sentences[PROFILE_LOSS_KINDS + 8];
    size_t count;
};

struct warnings warnings_of(const struct summary *summary, enum time_kind time);

/* Says them on stderr. */
void warnings_print(const struct summary *summary, enum time_kind time);

/* What the ~ before a figure means. */
const char *warnings_estimate_note(const struct summary *summary);

/* The one of them that says that a window or its intervals are too narrow, or NULL. */
const char *warnings_blur_sentence(const struct summary *summary);

/* Why there is none of that time to show; NULL if there is some, or if it was left out. */
const char *warnings_empty_sentence(const struct summary *summary, enum time_kind time);

/* The literal names of the programs' filters that matched nothing. The caller frees the array. */
const char **warnings_unmatched_names(const struct summary *summary, size_t *count);

#endif
