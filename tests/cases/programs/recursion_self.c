// Direct recursion: a short chain that takes time at every level, and a wide tree of quick calls. A
// naive tracer adds up the inclusive time of every level, or keeps one start time per function.
//
// exit: 0
// calls: t_factorial=4 t_base_case=1 t_fibonacci=21891
// self_ms: t_factorial=160 t_base_case=60
// total_ms: t_factorial=220
#include "spin.h"

int t_base_case(void)
{
    spin_ms(60);
    return 1;
}

int t_factorial(int n)
{
    spin_ms(40);
    return n > 1 ? n * t_factorial(n - 1) : t_base_case();
}

int t_fibonacci(int n)
{
    return n < 2 ? n : t_fibonacci(n - 1) + t_fibonacci(n - 2);
}

int main(void)
{
    if (t_factorial(4) != 24)
        return 1;
    return t_fibonacci(20) == 6765 ? 0 : 2;
}
