/* What a process did between two of its profiles. */
#ifndef TTRACE_SUBTRACT_H
#define TTRACE_SUBTRACT_H

#include "common/profile/profile.h"

/* Takes from each process of `later` what `earlier` holds of it: its nodes' figures and waits,
 * lifetimes, losses, spans and latencies. Its timeline then starts where the earlier one ended, as
 * trim.h leaves it. Other processes stay whole. Nodes keep their places, so some may be left with
 * no time and no calls. A latency's minimum and maximum are then only as good as its buckets.
 *
 * Samples divide a scope's time afresh in every profile, so a sampled node may have shrunk. It then
 * gets nothing, and the others share exactly what their scope gained. Exits if memory runs out. */
void subtract_profile(struct profile *later, const struct profile *earlier);

#endif
