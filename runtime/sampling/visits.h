/* One round of the sampler. It looks at each thread without the lock, and takes that only to note
 * what it has seen. */
#ifndef TTRACE_VISITS_H
#define TTRACE_VISITS_H

#include "runtime/sampling/watch.h"

/* On the sampler's thread, which holds the lock before and after. Returns whether any has contested
 * bursts (watch.h). */
bool visits_make(const struct round *round);

#endif
