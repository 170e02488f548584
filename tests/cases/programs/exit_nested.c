// Calls exit() with a dozen traced frames open, none of which ever reaches its end hook. A naive
// tracer drops the open frames or reports no time for them.
//
// exit: 5
// calls: t_outer=1 t_descend=10 t_finished=1 t_leave=1
// self_ms: t_outer=50 t_descend=40 t_finished=60 t_leave=70
// total_ms: t_outer=220 t_descend=170
#include "spin.h"
#include <stdlib.h>

void t_finished(void)
{
    spin_ms(60);
}

void t_leave(int depth)
{
    spin_ms(70);
    if (depth == 10)
        exit(5);
}

void t_descend(int depth)
{
    if (depth < 10) {
        t_descend(depth + 1);
        return;
    }
    spin_ms(40);
    t_finished();
    t_leave(depth);
}

void t_outer(void)
{
    spin_ms(50);
    t_descend(1);
}

int main(void)
{
    t_outer();
    return 1;
}
