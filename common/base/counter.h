/* The processor's cycle counter. Tests put a fake one ahead of this file on the include path. */
#ifndef TTRACE_COUNTER_H
#define TTRACE_COUNTER_H

#include <stdbool.h>
#include <stdint.h>

#if defined(__x86_64__)

#include <cpuid.h>

static inline uint64_t counter_read(void)
{
    return __builtin_ia32_rdtsc();
}

/* Whether it ticks at one rate in every power state. */
static inline bool counter_is_invariant(void)
{
    unsigned a, b, c, d;
    return __get_cpuid(0x80000007, &a, &b, &c, &d) && (d >> 8 & 1);
}

/* In ticks a second, or 0 if it has to be measured. */
static inline uint64_t counter_frequency(void)
{
    return 0;
}

#elif defined(__aarch64__)

static inline uint64_t counter_read(void)
{
    uint64_t ticks;
    __asm__ volatile("mrs %0, cntvct_el0" : "=r"(ticks));
    return ticks;
}

static inline bool counter_is_invariant(void)
{
    return true;
}

static inline uint64_t counter_frequency(void)
{
    uint64_t hertz;
    __asm__ volatile("mrs %0, cntfrq_el0" : "=r"(hertz));
    return hertz;
}

#else
#error "ttrace supports x86-64 and aarch64"
#endif

#endif
