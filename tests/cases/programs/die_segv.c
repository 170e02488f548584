// Writes to an inaccessible page two frames deep, with a finished thread behind it. A naive tracer
// loses what it had buffered, or its crash handler changes how the process dies.
//
// flags: -pthread
// exit: signal SIGSEGV
// calls: t_worker=1 t_run=1 t_step=1000 t_crash=1
// self_ms: t_worker=70 t_run=50 t_crash=60
// total_ms: t_run=110
// unseen_end
#include "spin.h"
#include <pthread.h>
#include <sys/mman.h>

void *t_worker(void *token)
{
    spin_ms(70);
    return token;
}

int t_step(int n)
{
    return n + 2;
}

void t_crash(volatile char *forbidden)
{
    spin_ms(60);
    *forbidden = 1;
}

void t_run(char *forbidden)
{
    int sum = 0;
    spin_ms(50);
    for (int i = 0; i < 1000; i++)
        sum = t_step(sum);
    if (sum == 2000)
        t_crash(forbidden);
}

int main(void)
{
    pthread_t worker;
    void *token;
    char *page = mmap(NULL, 4096, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);

    if (page == MAP_FAILED || pthread_create(&worker, NULL, t_worker, page) != 0)
        return 1;
    if (pthread_join(worker, &token) != 0 || token != page)
        return 2;
    t_run(page);
    return 3;
}
