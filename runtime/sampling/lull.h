/* A *lull* is a time in which no resting thread works. The process's CPU clock shows it at far less
 * cost than visits would: the working threads account for all that the clock has gained. */
#ifndef TTRACE_LULL_H
#define TTRACE_LULL_H

#include <stdbool.h>
#include <stdint.h>

/* It starts as all zeros. */
struct lull {
    uint64_t looked_at_ns;
    uint64_t explained_ns; /* the CPU time at that look, and the work noted since */
    uint32_t quiet_looks;  /* in a row */
};

/* Notes CPU time that has been found on a working thread. */
void lull_note_work(struct lull *lull, uint64_t cpu_ns);

/* `cycle_ns` is how long it takes to visit every resting thread when there is no lull. */
bool lull_wants_look(const struct lull *lull, uint64_t now_ns, uint64_t cycle_ns);

/* `cpu_ns` is of all the program's threads, or 0 if it is not known. */
void lull_look(struct lull *lull, uint64_t now_ns, uint64_t cpu_ns);

bool lull_lasts(const struct lull *lull, uint64_t cycle_ns);

#endif
