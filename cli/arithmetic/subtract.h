/* What a process did between two of its profiles. */
#ifndef TTRACE_SUBTRACT_H
#define TTRACE_SUBTRACT_H

#include "common/profile/profile.h"

/* The process of `profile` that is the same process image as `process`, or NULL. */
const struct profile_process *subtract_find_process(const struct profile *profile,
                                                    const struct profile_process *process);

/* Takes from each process of `later` what `earlier` holds of it: times, calls, lifetimes, losses,
 * spans, its duration, and the events that had ended. Other processes stay whole. Nodes keep their
 * places, so some may be left with no time and no calls.
 *
 * Samples divide a scope's time afresh in every profile, so a sampled node may have shrunk. It then
 * gets nothing, and the others share exactly what their scope gained. Exits if memory runs out. */
void subtract_profile(struct profile *later, const struct profile *earlier);

#endif
