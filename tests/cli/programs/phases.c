/* Works for 200 ms of CPU time, sleeps for as long as that took, and works again. It prints when
 * each phase began and ended, by its own clock, and then waits for the end of its input. A second
 * thread sleeps throughout. */
#include <pthread.h>
#include <stdio.h>
#include <time.h>
#include <ttrace.h>
#include <unistd.h>

enum { NS_PER_S = 1000000000, PHASE_NS = 200000000, STEP_NS = 100000 };

#define NOINLINE __attribute__((noinline))

TTRACE_NEVER static long long now_ns(clockid_t clock)
{
    struct timespec time;

    clock_gettime(clock, &time);
    return (long long)time.tv_sec * NS_PER_S + time.tv_nsec;
}

TTRACE_NEVER static void spin(long long ns)
{
    long long end = now_ns(CLOCK_THREAD_CPUTIME_ID) + ns;

    while (now_ns(CLOCK_THREAD_CPUTIME_ID) < end)
        for (volatile int count = 0; count < 5000; count++) {
        }
}

NOINLINE static void load(void)
{
    spin(PHASE_NS);
}

NOINLINE static void nap(long long ns)
{
    nanosleep(&(struct timespec){ns / NS_PER_S, ns % NS_PER_S}, NULL);
}

NOINLINE static void step(void)
{
    spin(STEP_NS);
}

NOINLINE static void solve(void)
{
    for (int count = 0; count < PHASE_NS / STEP_NS; count++)
        step();
}

NOINLINE static void *watch(void *unused)
{
    pause();
    return unused;
}

int main(void)
{
    long long times[4];
    pthread_t watcher;

    pthread_create(&watcher, NULL, watch, NULL);
    times[0] = now_ns(CLOCK_REALTIME);
    load();
    times[1] = now_ns(CLOCK_REALTIME);
    nap(times[1] - times[0]);
    times[2] = now_ns(CLOCK_REALTIME);
    solve();
    times[3] = now_ns(CLOCK_REALTIME);
    printf("%lld %lld %lld %lld\n", times[0], times[1], times[2], times[3]);
    fflush(stdout);
    return getchar() != EOF;
}
