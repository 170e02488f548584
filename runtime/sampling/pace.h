/* How often the sampler makes its rounds. Waking is dear, above all on a virtual machine, but a
 * short run needs some thousands of samples. So the interval is a fixed share of the time so far,
 * within bounds that follow what a round costs. */
#ifndef TTRACE_PACE_H
#define TTRACE_PACE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { PACE_SHORTEST_NS = 200000, PACE_LONGEST_NS = 8000000 }; /* where rounds are cheap */

/* It starts as all zeros. */
struct pace {
    uint64_t clock_ns; /* of the sampler's CPU time: what has been counted or left out */
    uint64_t cpu_ns, visits, intruded; /* lately */
    uint64_t visit_ns;                 /* what a round costs for each working thread */
    bool intrudes;
};

/* A round `intrudes` if a working thread had to wait for a processor meanwhile. What it spent on
 * resting threads is left out, since fewer rounds would not make that less. */
void pace_note_round(struct pace *pace, size_t working, uint64_t resting_ns, bool intrudes);
void pace_note_clock(struct pace *pace, uint64_t clock_ns);

uint64_t pace_interval_ns(const struct pace *pace, uint64_t age_ns, size_t working);

/* A time with this mean, drawn so as not to keep step with the program. */
uint64_t pace_jittered(uint64_t ns, uint64_t *random);

/* Among rivals, the sampler's waking changes whose turn it is. What a thread does next would be
 * missed, unless the next round is as likely to come at once as at any other moment. */
uint64_t pace_memoryless(uint64_t ns, uint64_t *random);

#endif
