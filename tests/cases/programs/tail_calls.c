// Calls in tail position: to traced and untraced code, through a pointer, and a mandatory one. A
// naive tracer loses the end hook of a frame that leaves by jumping, or runs it too early.
//
// exit: 0
// calls: t_first=1 t_second=1 t_third=1 t_sum=501 t_mandatory=501 t_later=1
// self_ms: t_first=50 t_second=60 t_third=110 t_later=50
// total_ms: t_first=220 t_second=170
#include "spin.h"

#define NOINLINE __attribute__((noinline))
#if __has_attribute(musttail)
#define MUSTTAIL __attribute__((musttail))
#else
#define MUSTTAIL
#endif

NOINLINE int untraced_finish(int n)
{
    spin_ms(70);
    return n * 2;
}

NOINLINE int t_third(int n)
{
    spin_ms(40);
    return untraced_finish(n + 1);
}

static int (*volatile next_stage)(int) = t_third;

NOINLINE int t_second(int n)
{
    spin_ms(60);
    return next_stage(n + 1);
}

NOINLINE int t_first(int n)
{
    spin_ms(50);
    return t_second(n + 1);
}

NOINLINE int t_sum(int n, int sum)
{
    return n == 0 ? sum : t_sum(n - 1, sum + n);
}

NOINLINE int t_mandatory(int n, int sum)
{
    if (n == 0)
        return sum;
    MUSTTAIL return t_mandatory(n - 1, sum + n);
}

void t_later(void)
{
    spin_ms(50);
}

int main(void)
{
    if (t_sum(500, 0) != 125250 || t_mandatory(500, 0) != 125250)
        return 1;
    if (t_first(0) != 6)
        return 2;
    t_later();
    return 0;
}
