/* Prints what a call costs in each form, over one that only reads the cycle counter twice.
 * The forms take turns, so that they meet the same noise, and each figure is a median.
 * Peers define TIMED, or TIMED_BODY, to trace the timed functions their own way. */
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#define OPAQUE __attribute__((noinline))
#define UNTRACED OPAQUE __attribute__((no_instrument_function))
#define NOTHING __asm__ volatile("")
#ifndef TIMED
#define TIMED
#endif
#ifndef TIMED_BODY
#define TIMED_BODY NOTHING
#endif

enum { MAX_ROUNDS = 1001, CALLS = 10000 };

UNTRACED void two_reads(void)
{
    for (int read = 0; read < 2; read++)
        __asm__ volatile("" : : "r"(__builtin_ia32_rdtsc()));
}

UNTRACED void plain(void)
{
    NOTHING;
}

UNTRACED void sampled(void)
{
    NOTHING;
}

OPAQUE TIMED void timed(void)
{
    TIMED_BODY;
}

// clang-format off
#define TEN(do, n) do(n##0) do(n##1) do(n##2) do(n##3) do(n##4) do(n##5) do(n##6) do(n##7) do(n##8) do(n##9)
#define HUNDRED(do, n) TEN(do, n##0) TEN(do, n##1) TEN(do, n##2) TEN(do, n##3) TEN(do, n##4) \
                       TEN(do, n##5) TEN(do, n##6) TEN(do, n##7) TEN(do, n##8) TEN(do, n##9)
#define THOUSAND(do) HUNDRED(do, 0) HUNDRED(do, 1) HUNDRED(do, 2) HUNDRED(do, 3) HUNDRED(do, 4) \
                     HUNDRED(do, 5) HUNDRED(do, 6) HUNDRED(do, 7) HUNDRED(do, 8) HUNDRED(do, 9)
#define DEFINE(n) OPAQUE TIMED void timed_##n(void) { TIMED_BODY; }
#define CALL(n) timed_##n();
THOUSAND(DEFINE)
UNTRACED static void many_loop(void) { for (int i = 0; i < CALLS / 1000; i++) { THOUSAND(CALL) } }

#define LOOP(name) UNTRACED static void name##_loop(void) { for (int i = 0; i < CALLS; i++) name(); }
LOOP(two_reads) LOOP(plain) LOOP(sampled) LOOP(timed)

UNTRACED static double ns_per_call(void (*loop)(void))
// clang-format on
{
    struct timespec start, end;

    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &start);
    loop();
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &end);
    return ((double)(end.tv_sec - start.tv_sec) * 1e9 + (double)(end.tv_nsec - start.tv_nsec)) /
           CALLS;
}

UNTRACED static int ascending(const void *left, const void *right)
{
    double a = *(const double *)left, b = *(const double *)right;
    return (a > b) - (a < b);
}

static int rounds;

UNTRACED static double median(double *values)
{
    qsort(values, (size_t)rounds, sizeof *values, ascending);
    return values[rounds / 2];
}

/* The other thread is busy either way, so that only what the two share in the tracer shows. */
static int other_traces, other_stops;

UNTRACED static void *other_thread(void *unused)
{
    while (!__atomic_load_n(&other_stops, __ATOMIC_RELAXED)) {
        if (__atomic_load_n(&other_traces, __ATOMIC_RELAXED))
            timed();
        else
            two_reads();
    }
    return unused;
}

UNTRACED static double contention(void)
{
    static double ratios[MAX_ROUNDS];
    pthread_t other;

    if (pthread_create(&other, NULL, other_thread, NULL))
        exit(1);
    for (int round = 0; round < rounds; round++) {
        __atomic_store_n(&other_traces, 0, __ATOMIC_RELAXED);
        double alone = ns_per_call(timed_loop);
        __atomic_store_n(&other_traces, 1, __ATOMIC_RELAXED);
        ratios[round] = ns_per_call(timed_loop) / alone;
    }
    __atomic_store_n(&other_stops, 1, __ATOMIC_RELAXED);
    pthread_join(other, NULL);
    return median(ratios);
}

/* calls ROUNDS [all]: without the second word, only the first timed function is called. */
UNTRACED int main(int argc, char **argv)
{
    static double unit[MAX_ROUNDS], whole[MAX_ROUNDS], added[MAX_ROUNDS], sample[MAX_ROUNDS],
        many[MAX_ROUNDS];

    rounds = argc > 1 ? atoi(argv[1]) : 0;
    if (rounds < 1 || rounds > MAX_ROUNDS)
        return 2;
    for (int round = 0; round < rounds; round++) {
        double empty = ns_per_call(plain_loop), timed_ns = ns_per_call(timed_loop);

        unit[round] = ns_per_call(two_reads_loop);
        whole[round] = timed_ns / unit[round];
        added[round] = (timed_ns - empty) / unit[round];
        sample[round] = (ns_per_call(sampled_loop) - empty) / unit[round];
        many[round] = argc > 2 ? ns_per_call(many_loop) / timed_ns : 0;
    }
    printf("{\"unit_ns\": %f, \"timed\": %f, \"timed_adds\": %f, \"sampled_adds\": %f, "
           "\"many\": %f, \"contended\": %f}\n",
           median(unit), median(whole), median(added), median(sample), median(many),
           argc > 2 ? contention() : 0);
    return 0;
}
