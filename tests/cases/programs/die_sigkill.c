// Sends itself SIGKILL right after a burst of calls, so no handler or exit code can run. A naive
// tracer loses everything that was still in the memory of the process.
//
// exit: signal SIGKILL
// calls: t_run=1 t_finished=2 t_doomed=1 t_step=5000
// self_ms: t_run=50 t_finished=100 t_doomed=60
// total_ms: t_run=210
// unseen_end
#include "spin.h"
#include <signal.h>
#include <unistd.h>

void t_finished(void)
{
    spin_ms(50);
}

int t_step(int n)
{
    return n + 3;
}

void t_doomed(void)
{
    int sum = 0;
    spin_ms(60);
    for (int i = 0; i < 5000; i++)
        sum = t_step(sum);
    if (sum == 15000)
        kill(getpid(), SIGKILL);
}

void t_run(void)
{
    t_finished();
    spin_ms(50);
    t_finished();
    t_doomed();
}

int main(void)
{
    t_run();
    return 1;
}
