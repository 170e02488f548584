/* What sampling makes of each sighting of a thread. All of it needs the lock. */
#ifndef TTRACE_WATCH_H
#define TTRACE_WATCH_H

#include "runtime/sampling/round.h"
#include "runtime/sampling/watch_state.h"

/* Starts to watch an attached thread, whose profiler has a watch. */
void watch_start(struct profiler *profiler);

/* Whether it has lately both slept and had rivals. */
bool watch_has_contested_bursts(const struct watch *watch);

/* What the sampler needs to look at the thread in this round. */
struct subject watch_subject(const struct watch *watch, const struct round *round);

/* Accounts for the time since the sighting before. An older one than that is ignored. */
void watch_see(struct watch *watch, const struct sighting *sighting, const struct round *round);

/* Brings the recording up to date with the thread's clocks, and leaves nothing for later. */
void watch_settle(struct watch *watch, const struct round *round);

/* Passes over the time since the sighting before. */
void watch_skip(struct watch *watch, const struct sighting *sighting);

#endif
