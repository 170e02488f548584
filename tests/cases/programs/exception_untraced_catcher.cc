// Exceptions leave traced frames and are caught in an untraced function, with and without a traced
// frame above it. A naive tracer sees no hook at the catch and leaves the frames open.
//
// flags: -std=c++17
// exit: 0
// calls: t_outer=1 t_middle=2 t_thrower=2 t_later=1
// self_ms: t_outer=80 t_middle=80 t_thrower=100 t_later=50
// total_ms: t_outer=170 t_middle=180
#include "spin.h"

struct Failure {
    int code;
};

int t_thrower(int code)
{
    spin_ms(50);
    if (code > 0)
        throw Failure{code};
    return code;
}

int t_middle(int code)
{
    spin_ms(40);
    return t_thrower(code) - 1;
}

__attribute__((noinline)) int untraced_catcher(int code)
{
    try {
        return t_middle(code);
    } catch (const Failure &failure) {
        spin_ms(80);
        return failure.code;
    }
}

int t_outer()
{
    return untraced_catcher(5) + 1;
}

void t_later()
{
    spin_ms(50);
}

int main()
{
    if (t_outer() != 6)
        return 1;
    if (untraced_catcher(9) != 9)
        return 2;
    t_later();
    return 0;
}
