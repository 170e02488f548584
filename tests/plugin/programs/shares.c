/* Loops that call nothing, inlined or not, for the real sampler to find. It prints how long each
 * took, as JSON. */
#include <stdio.h>
#include <time.h>
#include <ttrace.h>

enum { A, B_FROM_A, B_FROM_T, C, T, IO, LOOPS };

static long spent_ns[LOOPS];

static long now_ns(void)
{
    struct timespec now;

    clock_gettime(CLOCK_MONOTONIC, &now);
    return now.tv_sec * 1000000000L + now.tv_nsec;
}

#define SPIN(loop)                                                                                 \
    spent_ns[loop] -= now_ns();                                                                    \
    for (volatile int turn = 0; turn < 20000000; turn++) {                                         \
    }                                                                                              \
    spent_ns[loop] += now_ns();

static inline __attribute__((always_inline)) void b_inlined(int loop)
{
    SPIN(loop)
}

__attribute__((noinline)) static void plain(void)
{
    SPIN(C)
}

__attribute__((noinline)) static void c_calls_plain(void)
{
    plain();
}

TTRACE_IN("t") static void timed(void)
{
    SPIN(T)
    b_inlined(B_FROM_T);
}

void a_outer(void)
{
    b_inlined(B_FROM_A);
    SPIN(A)
    c_calls_plain();
    timed();
    TTRACE_SCOPE_IN("io", "read");
    SPIN(IO)
}

int main(void)
{
    for (int round = 0; round < 3; round++)
        a_outer();
    printf(
        "{\"a\": %ld, \"b from a\": %ld, \"b from t\": %ld, \"c\": %ld, \"t\": %ld, \"io\": %ld}\n",
        spent_ns[A], spent_ns[B_FROM_A], spent_ns[B_FROM_T], spent_ns[C], spent_ns[T],
        spent_ns[IO]);
    return 0;
}
