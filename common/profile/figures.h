/* The measures of a node, a row or a whole input, and their arithmetic. A new measure is added
 * here, and every sum has it. */
#ifndef TTRACE_FIGURES_H
#define TTRACE_FIGURES_H

#include <stdbool.h>
#include <stdint.h>

#define PROFILE_UNKNOWN UINT64_MAX

/* Wall time is CPU time plus waiting. */
enum time_kind { TIME_WALL, TIME_CPU, TIME_WAIT, TIME_KINDS };

/* All zeros is nothing, known exactly. */
struct figures {
    uint64_t self_ns;      /* wall time */
    uint64_t cpu_ns;       /* the part of it on a processor, or PROFILE_UNKNOWN */
    uint64_t unsampled_ns; /* the part of it that needed samples and got none */
    uint64_t calls;        /* or PROFILE_UNKNOWN */
    /* Of the estimate of each time, in square microseconds, which add up where margins do not. 0
     * for an exact time, and PROFILE_UNKNOWN where the number of samples was not kept. */
    uint64_t variance[TIME_KINDS];
    bool estimated; /* samples had a part in self_ns */
};

/* The sum of two counts or times, either of which may be PROFILE_UNKNOWN. */
static inline uint64_t add_known(uint64_t left, uint64_t right)
{
    return left > PROFILE_UNKNOWN - right ? PROFILE_UNKNOWN : left + right;
}

static inline void figures_add(struct figures *sum, const struct figures *part)
{
    sum->self_ns += part->self_ns;
    sum->cpu_ns = add_known(sum->cpu_ns, part->cpu_ns);
    sum->unsampled_ns += part->unsampled_ns;
    sum->calls = add_known(sum->calls, part->calls);
    for (int time = 0; time < TIME_KINDS; time++)
        sum->variance[time] = add_known(sum->variance[time], part->variance[time]);
    sum->estimated |= part->estimated;
}

#endif
