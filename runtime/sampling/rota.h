/* Whom the sampler visits in each round. Threads that work are visited in every one. Those that
 * have been blocked for a while are *resting*, and take turns within a fixed budget, so that the
 * others' rate does not depend on their number. The budget is smaller in a lull (lull.h). All of it
 * needs the lock. */
#ifndef TTRACE_ROTA_H
#define TTRACE_ROTA_H

#include "runtime/sampling/watch.h"

void rota_add(struct watch *watch);
void rota_remove(struct watch *watch);

/* How many there are of each kind. */
size_t rota_working(void);
size_t rota_resting(void);

void rota_begin_round(uint64_t interval_ns);

/* The next of that kind, or NULL if the round has no more. */
struct watch *rota_next(bool is_resting);

/* For the sampler. It may let go of the lock for a moment. */
void rota_end_round(void);

/* After a visit: lets the thread rest, or ends its rest. */
void rota_review(struct watch *watch, uint64_t now);

/* In a forked child. */
void rota_forget_all(void);

#endif
