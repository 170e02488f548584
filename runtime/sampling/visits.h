/* One round of the sampler. It looks at each thread without the lock, and takes that only to note
 * what it has seen. */
#ifndef TTRACE_VISITS_H
#define TTRACE_VISITS_H

#include "runtime/sampling/watch.h"

struct visits {
    uint64_t resting_ticks; /* spent on resting threads */
    bool disturb;           /* a thread has contested bursts (watch.h) */
    bool intrude;           /* a thread was waiting for a processor */
};

/* On the sampler's thread, which holds the lock before and after. */
struct visits visits_make(const struct round *round);

#endif
