/* A service that works a little and waits much, and keeps its own books.
 * Usage: service ROUNDS PARSE_US RENDER_US [kill]
 * In each round the main thread uses that much CPU time in parse() and in render(), and then waits
 * in listen_for(). A second thread waits for a job that never comes. At the end it prints what its
 * own clocks say, as JSON, and with `kill` dies of SIGKILL. */
#include <pthread.h>
#include <semaphore.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/epoll.h>
#include <time.h>
#include <ttrace.h>

enum { LISTEN_MS = 30, STEPS = 20000 };

static sem_t job;

static long long now_ns(clockid_t clock)
{
    struct timespec time;

    clock_gettime(clock, &time);
    return time.tv_sec * 1000000000LL + time.tv_nsec;
}

/* These return the time that they took. */
static long long spin(long us)
{
    long long start = now_ns(CLOCK_THREAD_CPUTIME_ID), ns;

    do
        for (volatile int step = 0; step < STEPS; step++)
            continue;
    while ((ns = now_ns(CLOCK_THREAD_CPUTIME_ID) - start) < us * 1000);
    return ns;
}

__attribute__((noinline)) long long parse(long us)
{
    return spin(us);
}

__attribute__((noinline)) long long render(long us)
{
    return spin(us);
}

__attribute__((noinline)) long long listen_for(int events)
{
    long long start = now_ns(CLOCK_MONOTONIC);

    epoll_wait(events, &(struct epoll_event){0}, 1, LISTEN_MS);
    return now_ns(CLOCK_MONOTONIC) - start;
}

__attribute__((noinline)) void *await_job(void *waited_ns)
{
    long long start = now_ns(CLOCK_MONOTONIC);

    ttrace_thread_name("jobs");
    while (sem_wait(&job))
        continue;
    *(long long *)waited_ns = now_ns(CLOCK_MONOTONIC) - start;
    return NULL;
}

int main(int argc, char **argv)
{
    long long parse_ns = 0, render_ns = 0, listen_ns = 0, job_ns = 0;
    int events = epoll_create1(0);
    pthread_t thread;

    if (argc < 4 || sem_init(&job, 0, 0) || pthread_create(&thread, NULL, await_job, &job_ns))
        return 2;
    for (long round = strtol(argv[1], NULL, 10); round > 0; round--) {
        parse_ns += parse(strtol(argv[2], NULL, 10));
        render_ns += render(strtol(argv[3], NULL, 10));
        if (round > 1)
            listen_ns += listen_for(events);
    }
    sem_post(&job);
    pthread_join(thread, NULL);
    printf("{\"parse\": %lld, \"render\": %lld, \"listen_for\": %lld, \"await_job\": %lld}\n",
           parse_ns, render_ns, listen_ns, job_ns);
    fflush(stdout);
    if (argc > 4)
        raise(SIGKILL);
    return 0;
}
