/* Loops that call nothing, inlined or not, for the real sampler to find. Each takes as long. */
#include <ttrace.h>

#define SPIN()                                                                                     \
    for (volatile int turn = 0; turn < 10000000; turn++) {                                         \
    }

static inline __attribute__((always_inline)) void b_inlined(void)
{
    SPIN()
}

__attribute__((noinline)) static void plain(void)
{
    SPIN()
}

__attribute__((noinline)) static void c_calls_plain(void)
{
    plain();
}

TTRACE_IN("t") static void timed(void)
{
    SPIN()
    b_inlined();
}

void a_outer(void)
{
    b_inlined();
    SPIN()
    c_calls_plain();
    timed();
    TTRACE_SCOPE_IN("io", "read");
    SPIN()
}

int main(void)
{
    for (int round = 0; round < 3; round++)
        a_outer();
    return 0;
}
