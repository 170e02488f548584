/* Stands in for the processor's cycle counter. A tick is a nanosecond. */
#ifndef TTRACE_COUNTER_H
#define TTRACE_COUNTER_H

#include <stdbool.h>
#include <stdint.h>

extern uint64_t fake_counter;
extern bool fake_counter_is_invariant;

static inline uint64_t counter_read(void)
{
    return fake_counter;
}

static inline bool counter_is_invariant(void)
{
    return fake_counter_is_invariant;
}

static inline uint64_t counter_frequency(void)
{
    return 1000000000;
}

#endif
