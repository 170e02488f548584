// longjmp skips two traced frames, and the frame it lands in keeps working. A naive tracer leaves
// the skipped frames open and charges them with everything that follows.
//
// exit: 0
// calls: t_anchor=2 t_middle=2 t_jump=2 t_later=1
// self_ms: t_anchor=140 t_middle=80 t_jump=100 t_later=50
// total_ms: t_anchor=320 t_middle=180
#include "spin.h"
#include <setjmp.h>

static jmp_buf landing;

__attribute__((noinline)) void t_jump(void)
{
    spin_ms(50);
    longjmp(landing, 7);
}

void t_middle(void)
{
    spin_ms(40);
    t_jump();
}

int t_anchor(void)
{
    switch (setjmp(landing)) {
    case 0:
        t_middle();
        return 0;
    case 7:
        spin_ms(70);
        return 1;
    default:
        return 0;
    }
}

void t_later(void)
{
    spin_ms(50);
}

int main(void)
{
    if (!t_anchor())
        return 1;
    if (!t_anchor())
        return 2;
    t_later();
    return 0;
}
