// Forks while another thread is busy in hooks, then while one rests inside a traced frame. A naive
// tracer's child inherits a held lock, or reports the vanished thread as its own.
//
// flags: -pthread
// exit: 0
// calls: t_busy=1 t_tick=500000 t_resting=1 t_spawn=21 t_quick_child=20 t_slow_child=1
// self_ms: t_resting=100 t_slow_child=80
#include "spin.h"
#include <pthread.h>
#include <semaphore.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

static sem_t started;
static volatile int ticks;

void t_tick(void)
{
    ticks++;
}
void t_quick_child(void) {}
void t_slow_child(void)
{
    spin_ms(80);
}

void *t_busy(void *unused)
{
    sem_post(&started);
    for (int i = 0; i < 500000; i++)
        t_tick();
    return unused;
}

void *t_resting(void *unused)
{
    sem_post(&started);
    usleep(100 * 1000);
    return unused;
}

int t_spawn(void (*work)(void))
{
    int status;
    pid_t child = fork();
    if (child == 0) {
        alarm(10);
        work();
        exit(0);
    }
    return child > 0 && waitpid(child, &status, 0) == child && status == 0;
}

static int fork_beside(void *(*body)(void *), void (*work)(void), int children)
{
    pthread_t thread;
    if (pthread_create(&thread, NULL, body, NULL) != 0 || sem_wait(&started) != 0)
        return 0;
    while (children-- > 0)
        if (!t_spawn(work))
            return 0;
    return pthread_join(thread, NULL) == 0;
}

int main(void)
{
    sem_init(&started, 0, 0);
    if (!fork_beside(t_busy, t_quick_child, 20))
        return 1;
    if (!fork_beside(t_resting, t_slow_child, 1))
        return 2;
    return ticks == 500000 ? 0 : 3;
}
