/* The order of a profile's events. */
#ifndef TTRACE_TIMELINE_H
#define TTRACE_TIMELINE_H

#include "common/profile/profile.h"

/* Compares the processes, threads and starts of two events, as timeline_sort() does. */
int timeline_start_order(const struct profile_event *left, const struct profile_event *right);

/* Sorts the events by process and thread, with thread 0 last, and then with parents before their
 * children. It drops repeats. False if memory ran out. */
bool timeline_sort(struct profile *profile);

#endif
