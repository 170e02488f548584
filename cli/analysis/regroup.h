/* --categories: gives a profile the categories that another filter would have given it. */
#ifndef TTRACE_REGROUP_H
#define TTRACE_REGROUP_H

#include "common/filter/filter.h"
#include "common/profile/profile.h"

/* A function that the filter gives no category takes its caller's. Any other scope keeps its own
 * unless the filter gives it one.
 *
 * Of a sampled caller only its old category is known. It still counts if all functions of that
 * category went to the same new one; otherwise the timed scope around it takes its place.
 *
 * Returns whether the filter gave any site a category. */
bool regroup(struct profile *profile, const struct filter *filter);

#endif
