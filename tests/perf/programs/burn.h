/* Uses CPU time in the function that holds it, and prints how much by the thread's own clock. */
#ifndef BURN_H
#define BURN_H

#include <stdio.h>
#include <time.h>

static inline double cpu_ms(void)
{
    struct timespec now;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return (double)now.tv_sec * 1e3 + (double)now.tv_nsec / 1e6;
}

#define REPEAT_FOR(label, ms, statement)                                                           \
    do {                                                                                           \
        double start = cpu_ms(), now;                                                              \
        do {                                                                                       \
            statement;                                                                             \
        } while ((now = cpu_ms()) < start + (ms));                                                 \
        dprintf(1, "%s %.3f\n", label, now - start);                                               \
    } while (0)

#define BURN(label, ms) REPEAT_FOR(label, ms, for (volatile int i = 0; i < 100000; i = i + 1))

/* Keeps the call before it from becoming a jump. */
#define RETURN_HERE() __asm__ volatile("")
#define APART __attribute__((noinline))

#endif
