// The main thread calls pthread_exit in a traced frame, and the process ends when the worker does.
// A naive tracer's background thread keeps the process alive, or the main thread's frame stays
// open.
//
// flags: -pthread
// exit: 0
// calls: t_leave=1 t_worker=1 t_job=2 t_at_exit=1
// self_ms: t_leave=80 t_worker=60 t_job=100 t_at_exit=40
// total_ms: t_worker=160
#include "spin.h"
#include <pthread.h>
#include <stdlib.h>
#include <unistd.h>

static pthread_t main_thread;
static int jobs;

void t_job(void)
{
    spin_ms(50);
    jobs++;
}

void t_worker(void)
{
    t_job();
    spin_ms(60);
    t_job();
}

void t_at_exit(void)
{
    spin_ms(40);
    if (jobs != 2)
        _exit(1);
}

void t_leave(void)
{
    spin_ms(80);
    pthread_exit(&jobs);
}

static void *outlive_main(void *unused)
{
    void *result;
    if (pthread_join(main_thread, &result) != 0 || result != &jobs)
        _exit(2);
    t_worker();
    return unused;
}

int main(void)
{
    pthread_t worker;

    main_thread = pthread_self();
    if (atexit(t_at_exit) != 0 || pthread_create(&worker, NULL, outlive_main, NULL) != 0)
        return 3;
    t_leave();
    return 4;
}
