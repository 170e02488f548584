// One thread leaves traced frames by pthread_exit, another by a cancellation pending from its
// start. A naive tracer leaves those frames open, or gets the thread cancelled early inside a hook.
//
// flags: -pthread
// exit: 0
// calls: t_outer=2 t_quit=1 t_step=50000 t_cancelled=1 t_cleanup=2 t_later=1
// self_ms: t_outer=100 t_quit=60 t_cancelled=70 t_cleanup=100 t_later=80
// total_ms: t_quit=60 t_cancelled=70
#include "spin.h"
#include <pthread.h>

static volatile int steps, cleanups;
static int token;

void t_step(void)
{
    steps++;
}
void t_later(void)
{
    spin_ms(80);
}

void t_cleanup(void *unused)
{
    (void)unused;
    spin_ms(50);
    cleanups++;
}

void t_quit(void)
{
    spin_ms(60);
    pthread_exit(&token);
}

void t_cancelled(void)
{
    spin_ms(70);
    pthread_testcancel();
}

void t_outer(void (*ending)(void))
{
    spin_ms(50);
    ending();
}

static void *run(void *cancel)
{
    pthread_cleanup_push(t_cleanup, NULL);
    if (cancel) {
        pthread_cancel(pthread_self());
        for (int i = 0; i < 50000; i++)
            t_step();
    }
    t_outer(cancel ? t_cancelled : t_quit);
    pthread_cleanup_pop(0);
    return NULL;
}

static void *result_of_thread(void *cancel)
{
    pthread_t thread;
    void *result = NULL;
    if (pthread_create(&thread, NULL, run, cancel) == 0)
        pthread_join(thread, &result);
    return result;
}

int main(void)
{
    if (result_of_thread(NULL) != &token)
        return 1;
    if (result_of_thread(&token) != PTHREAD_CANCELED)
        return 2;
    t_later();
    return steps == 50000 && cleanups == 2 ? 0 : 3;
}
