// A 10 kHz timer's handler makes traced calls while the same thread is mostly inside hooks. A naive
// tracer deadlocks, corrupts its half-updated stack, or drops the interrupting calls.
//
// exit: 0
// calls: t_burst=1 t_outer=2000000 t_inner=2001000 t_tick=1000 t_afterwards=1
// self_ms: t_afterwards=60
#include "spin.h"
#include <signal.h>
#include <stddef.h>
#include <sys/time.h>

enum { TICKS = 1000, ROUNDS = 2000000 };

static volatile sig_atomic_t ticks;

__attribute__((noinline)) long t_inner(long n)
{
    return n + 1;
}
__attribute__((noinline)) long t_outer(long n)
{
    return t_inner(n) + 1;
}

void t_tick(void)
{
    ticks = (sig_atomic_t)t_inner(ticks);
}

static void on_alarm(int number)
{
    (void)number;
    if (ticks < TICKS)
        t_tick();
}

long t_burst(void)
{
    volatile long sum = 0;
    for (int i = 0; i < ROUNDS; i++)
        sum = t_outer(sum);
    return sum;
}

void t_afterwards(void)
{
    spin_ms(60);
}

int main(void)
{
    struct sigaction action = {.sa_handler = on_alarm, .sa_flags = SA_RESTART};
    struct itimerval fast = {{0, 100}, {0, 100}}, stopped = {{0, 0}, {0, 0}};

    if (sigaction(SIGALRM, &action, NULL) != 0)
        return 1;
    if (setitimer(ITIMER_REAL, &fast, NULL) != 0)
        return 2;
    long sum = t_burst();
    while (ticks < TICKS)
        continue;
    setitimer(ITIMER_REAL, &stopped, NULL);
    t_afterwards();
    return sum == 2L * ROUNDS && ticks == TICKS ? 0 : 3;
}
