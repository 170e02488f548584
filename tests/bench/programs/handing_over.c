/* Prints what tracing adds to a task and to an OpenMP region, in nanoseconds. This file is compiled
 * twice: with the plugin, and with -DPLAIN and without it. The forms take turns, so that they meet
 * the same noise, and each figure is a median. */
#include <stdio.h>
#include <stdlib.h>
#include <time.h>
#include <ttrace.h>

#define OPAQUE __attribute__((noinline))
#define USE(value) __asm__ volatile("" : : "r"(value))

enum { ROUNDS = 301, TURNS = 1000 };

#define REGIONS(name)                                                                              \
    OPAQUE void name(int threads)                                                                  \
    {                                                                                              \
        USE(threads);                                                                              \
        for (int turn = 0; turn < TURNS; turn++) {                                                 \
            _Pragma("omp parallel num_threads(threads)") USE(turn);                                \
        }                                                                                          \
    }

#ifdef PLAIN
REGIONS(plain_regions)
#else
void plain_regions(int threads);
REGIONS(timed)
REGIONS(sampled)

TTRACE OPAQUE static void scopes(int unused)
{
    for (int turn = 0; turn < TURNS + unused; turn++) {
        TTRACE_SCOPE("scope");
    }
}

TTRACE OPAQUE static void tasks(int unused)
{
    for (int turn = 0; turn < TURNS + unused; turn++) {
        TTRACE_SCOPE_FROM(ttrace_here(), "task");
    }
}

static double ns_per_turn(void (*loop)(int), int threads)
{
    struct timespec start, end;

    clock_gettime(CLOCK_MONOTONIC, &start);
    loop(threads);
    clock_gettime(CLOCK_MONOTONIC, &end);
    return ((double)(end.tv_sec - start.tv_sec) * 1e9 + (double)(end.tv_nsec - start.tv_nsec)) /
           TURNS;
}

static int ascending(const void *left, const void *right)
{
    double a = *(const double *)left, b = *(const double *)right;
    return (a > b) - (a < b);
}

/* What the second form takes more than the first, or than nothing. */
static double added_ns(void (*base)(int), void (*loop)(int), int threads)
{
    double added[ROUNDS];

    for (int round = 0; round < ROUNDS; round++) {
        double base_ns = base ? ns_per_turn(base, threads) : 0;

        added[round] = ns_per_turn(loop, threads) - base_ns;
    }
    qsort(added, ROUNDS, sizeof *added, ascending);
    return added[ROUNDS / 2];
}

int main(void)
{
    printf("{\"scope\": %.0f, ", added_ns(NULL, scopes, 0));
    printf("\"task_adds\": %.0f, ", added_ns(scopes, tasks, 0));
    printf("\"alone\": %.0f, ", added_ns(plain_regions, timed, 1));
    printf("\"timed\": %.0f, ", added_ns(plain_regions, timed, 2));
    printf("\"sampled\": %.0f}\n", added_ns(plain_regions, sampled, 2));
    return 0;
}
#endif
