/* One round of the sampler: reading the words, and crediting what they say. */
#ifndef TTRACE_SAMPLES_H
#define TTRACE_SAMPLES_H

#include "profiler.h"

/* Samples every thread; each sample stands for `weight` ticks. Needs the lock. */
void samples_take(uint64_t now, uint64_t weight);

/* Whether the process's first thread has ended. */
bool samples_leader_has_gone(void);

#endif
