// Traced functions that get inlined into each other and into untraced code, or folded to a
// constant. A naive tracer hooks after inlining and misses them, or confuses frames that share one
// address.
//
// exit: 0
// calls: t_host=1 t_forced=3 t_clamp=1001 t_constant=1000 t_single_use=1
// self_ms: t_host=50 t_forced=120 t_single_use=60
// total_ms: t_host=190 t_single_use=100
#include "spin.h"

static inline __attribute__((always_inline)) int t_forced(int n)
{
    spin_ms(40);
    return n + 1;
}

static inline int t_clamp(int n)
{
    if (n < 100)
        return 100;
    if (n > 899)
        return 899;
    return n;
}

static int t_constant(void)
{
    return 2;
}

static int t_single_use(int n)
{
    spin_ms(60);
    return t_forced(n);
}

__attribute__((noinline)) int t_host(int n)
{
    n = t_single_use(n);
    spin_ms(50);
    return t_forced(n);
}

int main(void)
{
    int (*volatile out_of_line)(int) = t_clamp;
    int sum = 0;

    for (int i = 0; i < 1000; i++)
        sum += t_clamp(i) + t_constant();
    if (sum != 501500 || out_of_line(5) != 100)
        return 1;
    return t_forced(t_host(0)) == 3 ? 0 : 2;
}
