// Leaves through _exit() from nested frames, which must skip the atexit handler. A naive tracer
// writes its data only from exit code, or turns the call into a normal exit.
//
// exit: 7
// calls: t_run=1 t_finished=2 t_leave=1
// self_ms: t_run=50 t_finished=80 t_leave=60
// total_ms: t_run=190
// unseen_end
#include "spin.h"
#include <stdlib.h>
#include <unistd.h>

static void must_not_run(void)
{
    _exit(1);
}

int t_finished(int n)
{
    spin_ms(40);
    return n + 3;
}

void t_leave(int status)
{
    spin_ms(60);
    _exit(status);
}

void t_run(void)
{
    spin_ms(50);
    t_leave(t_finished(t_finished(1)));
}

int main(void)
{
    if (atexit(must_not_run) == 0)
        t_run();
    return 2;
}
