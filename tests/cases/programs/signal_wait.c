// The only thread blocks SIGUSR1, sends it to the process and collects it later with sigwait. A
// naive tracer's background thread has the signal unblocked, receives it and kills the process.
//
// flags: -pthread
// exit: 0
// calls: t_warm_up=1 t_round=3 t_while_pending=3
// self_ms: t_warm_up=50 t_while_pending=120
// total_ms: t_round=120
#include "spin.h"
#include <pthread.h>
#include <signal.h>
#include <unistd.h>

void t_warm_up(void)
{
    spin_ms(50);
}
void t_while_pending(void)
{
    spin_ms(40);
}

int t_round(const sigset_t *wanted)
{
    sigset_t pending;
    int received = 0;

    if (kill(getpid(), SIGUSR1) != 0)
        return 0;
    t_while_pending();
    if (sigpending(&pending) != 0 || !sigismember(&pending, SIGUSR1))
        return 0;
    return sigwait(wanted, &received) == 0 && received == SIGUSR1;
}

int main(void)
{
    sigset_t wanted, before, after;

    sigemptyset(&wanted);
    sigaddset(&wanted, SIGUSR1);
    pthread_sigmask(SIG_BLOCK, NULL, &before);
    t_warm_up();
    pthread_sigmask(SIG_BLOCK, &wanted, &after);
    for (int number = 1; number < NSIG; number++)
        if (sigismember(&before, number) != sigismember(&after, number))
            return 1;
    for (int round = 0; round < 3; round++)
        if (!t_round(&wanted))
            return 2;
    return 0;
}
