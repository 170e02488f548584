/* Whether the report has to warn of unfair ticks. A thread that wakes while the processors are busy
 * tends to get its turn at a tick, and the next ticks then fall on the same points of each burst.
 */
#ifndef TTRACE_FAIRNESS_H
#define TTRACE_FAIRNESS_H

#include <stdbool.h>
#include <stdint.h>

/* Notes CPU time of any thread, and whether such ticks divided it. Needs the lock. */
void fairness_note(uint64_t cpu, bool is_in_step);

/* In a forked child. */
void fairness_forget(void);

#endif
