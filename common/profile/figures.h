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

/* The difference of two counts or times, but at least 0. Either may be PROFILE_UNKNOWN. */
static inline uint64_t subtract_known(uint64_t from, uint64_t amount)
{
    if (from == PROFILE_UNKNOWN || amount == PROFILE_UNKNOWN)
        return PROFILE_UNKNOWN;
    return from > amount ? from - amount : 0;
}

static inline uint64_t smaller_of(uint64_t left, uint64_t right)
{
    return left < right ? left : right;
}

static inline uint64_t larger_of(uint64_t left, uint64_t right)
{
    return left > right ? left : right;
}

/* No time and no calls, with those measures unknown that are unknown in `other`. */
static inline struct figures figures_none_like(const struct figures *other)
{
    return (struct figures){.cpu_ns = other->cpu_ns == PROFILE_UNKNOWN ? PROFILE_UNKNOWN : 0,
                            .calls = other->calls == PROFILE_UNKNOWN ? PROFILE_UNKNOWN : 0};
}

/* Cuts the parts of self_ns down to it. */
static inline void figures_limit(struct figures *figures)
{
    if (figures->cpu_ns != PROFILE_UNKNOWN)
        figures->cpu_ns = smaller_of(figures->cpu_ns, figures->self_ns);
    figures->unsampled_ns = smaller_of(figures->unsampled_ns, figures->self_ns);
}

/* Takes away a part that `sum` includes, such as its own earlier state. Nothing falls below 0. */
static inline void figures_subtract(struct figures *sum, const struct figures *part)
{
    sum->self_ns = subtract_known(sum->self_ns, part->self_ns);
    sum->cpu_ns = subtract_known(sum->cpu_ns, part->cpu_ns);
    sum->unsampled_ns = subtract_known(sum->unsampled_ns, part->unsampled_ns);
    sum->calls = subtract_known(sum->calls, part->calls);
    for (int time = 0; time < TIME_KINDS; time++)
        sum->variance[time] = subtract_known(sum->variance[time], part->variance[time]);
    figures_limit(sum);
}

/* PROFILE_UNKNOWN for CPU time and waiting, if cpu_ns is. */
static inline uint64_t figures_time(const struct figures *figures, enum time_kind time)
{
    if (time == TIME_WAIT)
        return subtract_known(figures->self_ns, figures->cpu_ns);
    return time == TIME_CPU ? figures->cpu_ns : figures->self_ns;
}

/* Half the width of a 95% interval for that time, in nanoseconds; or PROFILE_UNKNOWN. Needs libm.
 */
static inline uint64_t figures_margin(const struct figures *figures, enum time_kind time)
{
    const double deviations = 1.96, ns_per_us = 1000;

    if (figures->variance[time] == PROFILE_UNKNOWN ||
        figures_time(figures, time) == PROFILE_UNKNOWN)
        return PROFILE_UNKNOWN;
    return (uint64_t)(deviations * ns_per_us * __builtin_sqrt((double)figures->variance[time]));
}

#endif
