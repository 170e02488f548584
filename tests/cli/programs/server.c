/* A thread pool that mostly waits. It writes warm.json after its first requests. */
#include <pthread.h>
#include <semaphore.h>
#include <ttrace.h>
#include <unistd.h>

enum { WORKERS = 3, WARM_UP = 4, REQUESTS = 6 };

static sem_t pending, done;
static _Atomic int stopping, served;

TTRACE_IN("idle") static void wait_for_work(void)
{
    while (sem_wait(&pending))
        continue;
}

TTRACE static void write_log(void)
{
    usleep(500);
}

TTRACE_IN("database") static void query(void)
{
    usleep(2000);
    write_log();
}

TTRACE_IN("request") static void handle(int number)
{
    TTRACE_DETAIL("GET /%s", number % 2 ? "users" : "orders");
    query();
}

static void *work(void *unused)
{
    ttrace_thread_name("worker");
    write_log();
    for (wait_for_work(); !stopping; wait_for_work()) {
        handle(served++);
        sem_post(&done);
    }
    return unused;
}

static void send_requests(int count)
{
    while (count--) {
        usleep(10000);
        sem_post(&pending);
        while (sem_wait(&done))
            continue;
    }
}

int main(void)
{
    pthread_t workers[WORKERS];

    sem_init(&pending, 0, 0);
    sem_init(&done, 0, 0);
    for (int i = 0; i < WORKERS; i++)
        pthread_create(&workers[i], NULL, work, NULL);
    send_requests(WARM_UP);
    if (ttrace_write("warm.json"))
        return 1;
    send_requests(REQUESTS);
    stopping = 1;
    for (int i = 0; i < WORKERS; i++)
        sem_post(&pending);
    for (int i = 0; i < WORKERS; i++)
        pthread_join(workers[i], NULL);
    return 0;
}
