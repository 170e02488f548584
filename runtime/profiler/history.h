/* When a thread's nodes had their time: stretches, in chunks. A thread keeps its latest chunks as
 * they were made. Of older ones, two at a time become one that is twice as coarse, so their number
 * grows with the logarithm of the time. All of it needs the lock. */
#ifndef TTRACE_HISTORY_H
#define TTRACE_HISTORY_H

#include "runtime/profiler/profiler.h"

/* Stretches come roughly in the order of time. Where there is no room, one is left out. */
void history_add(struct profiler *profiler, const struct recording_stretch *stretch);

/* Empties one profiler's history into another's. `counterpart` gives the other's node. */
void history_move(struct profiler *from, struct profiler *to,
                  recording_ref (*counterpart)(recording_ref node));

/* Whether threads that have gone can still be given a history of their own. */
bool history_has_room(void);

/* In a forked child. */
void history_forget_all(void);

#endif
