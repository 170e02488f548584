// main returns while one detached thread is blocked in a traced frame and another is busy in hooks.
// A naive tracer loses both threads' data, waits for them, or frees memory they still use.
//
// flags: -pthread
// exit: 0
// calls: t_setup=1 t_parked=1 t_main_work=2 t_busy=1
// more: t_tick
// self_ms: t_setup=50 t_parked=200 t_main_work=200
#include "spin.h"
#include <pthread.h>
#include <semaphore.h>
#include <unistd.h>

static sem_t ready;
static _Atomic long ticks;

void t_setup(void)
{
    spin_ms(50);
}
void t_main_work(void)
{
    spin_ms(100);
}
void t_tick(void)
{
    ticks++;
}

void *t_parked(void *unused)
{
    t_setup();
    sem_post(&ready);
    pause();
    _exit(1); // Nothing in this program sends a signal.
    return unused;
}

void *t_busy(void *unused)
{
    t_tick();
    sem_post(&ready);
    while (ticks > 0)
        t_tick();
    return unused;
}

static int start_detached(void *(*body)(void *))
{
    pthread_t thread;
    if (pthread_create(&thread, NULL, body, NULL) != 0)
        return 0;
    return pthread_detach(thread) == 0 && sem_wait(&ready) == 0;
}

int main(void)
{
    sem_init(&ready, 0, 0);
    if (!start_detached(t_parked))
        return 2;
    t_main_work();
    t_main_work();
    if (!start_detached(t_busy))
        return 3;
    return ticks > 0 ? 0 : 4;
}
