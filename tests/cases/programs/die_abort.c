// Calls abort() two frames deep, after some finished work. A naive tracer writes its data only at
// normal exit, or swallows the signal.
//
// exit: signal SIGABRT
// calls: t_run=1 t_finished=2 t_give_up=1
// self_ms: t_run=50 t_finished=80 t_give_up=60
// total_ms: t_run=190
// unseen_end
#include "spin.h"
#include <stdlib.h>

int t_finished(int n)
{
    spin_ms(40);
    return n + 1;
}

void t_give_up(void)
{
    spin_ms(60);
    abort();
}

void t_run(void)
{
    spin_ms(50);
    if (t_finished(t_finished(0)) == 2)
        t_give_up();
}

int main(void)
{
    t_run();
    return 1;
}
