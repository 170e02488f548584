// Pairs of functions that call each other, so each is open several times with the other between. A
// naive tracer only recognises direct recursion and adds the inner inclusive times again.
//
// exit: 0
// calls: t_ping=3 t_pong=2 t_is_even=251 t_is_odd=250
// self_ms: t_ping=150 t_pong=80
// total_ms: t_ping=230 t_pong=180
#include "spin.h"

int t_pong(int left);
int t_is_odd(int n);

int t_ping(int left)
{
    spin_ms(50);
    return left > 0 ? t_pong(left - 1) + 1 : 1;
}

int t_pong(int left)
{
    int below = left > 0 ? t_ping(left - 1) : 0;
    spin_ms(40);
    return below + 10;
}

int t_is_even(int n)
{
    return n == 0 ? 1 : t_is_odd(n - 1);
}
int t_is_odd(int n)
{
    return n == 0 ? 0 : t_is_even(n - 1);
}

int main(void)
{
    if (t_ping(4) != 23)
        return 1;
    return t_is_even(500) ? 0 : 2;
}
