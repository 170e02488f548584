// Work whose true breakdown the program measures itself, by the wall clock and by its CPU clocks.
// Usage: shapes SHAPE FIRST_US SECOND_US REST_US ROUNDS [THREADS]
// Each round runs first(), second() and rest(). It prints the true times as JSON.
#define _GNU_SOURCE
#include <poll.h>
#include <pthread.h>
#include <sched.h>
#include <semaphore.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <ttrace.h>
#include <unistd.h>

enum { FIRST, SECOND, REST, PARTS };

static long lengths_ns[PARTS], wall_ns[PARTS], cpu_ns[PARTS];
static sem_t jobs, results;

#define INLINE static inline __attribute__((always_inline))

INLINE long read_ns(clockid_t clock)
{
    struct timespec now;

    clock_gettime(clock, &now);
    return now.tv_sec * 1000000000L + now.tv_nsec;
}

// Each part starts where the one before ended, or the cost of reading the clocks would be in none.
static _Thread_local long last_wall, last_cpu;

INLINE void end_part(int part)
{
    long cpu = read_ns(CLOCK_THREAD_CPUTIME_ID), wall = read_ns(CLOCK_MONOTONIC);

    __atomic_add_fetch(&cpu_ns[part], cpu - last_cpu, __ATOMIC_RELAXED);
    __atomic_add_fetch(&wall_ns[part], wall - last_wall, __ATOMIC_RELAXED);
    last_cpu = cpu;
    last_wall = wall;
}

INLINE void start_rounds(void)
{
    last_cpu = read_ns(CLOCK_THREAD_CPUTIME_ID);
    last_wall = read_ns(CLOCK_MONOTONIC);
}

INLINE void run_part(int part)
{
    struct timespec sleep = {lengths_ns[part] / 1000000000, lengths_ns[part] % 1000000000};

    if (part != REST)
        while (read_ns(CLOCK_MONOTONIC) < last_wall + lengths_ns[part])
            ;
    else if (ppoll(NULL, 0, &sleep, NULL) != 0)
        abort();
    end_part(part);
}

__attribute__((noinline)) void first(void)
{
    run_part(FIRST);
}

__attribute__((noinline)) void second(void)
{
    run_part(SECOND);
}

__attribute__((noinline)) void rest(void)
{
    run_part(REST);
}

__attribute__((noinline)) void *idle(void *unused)
{
    pause();
    return unused;
}

static void next_round(void)
{
    first();
    second();
    if (lengths_ns[REST])
        rest();
}

static void *one_round(void *unused)
{
    start_rounds();
    next_round();
    return unused;
}

// The threads of a pool take the rounds in turn, so each works rarely. In a crowd, all work at
// once.
__attribute__((noinline)) void *serve(void *unused)
{
    while (!sem_wait(&jobs)) {
        one_round(NULL);
        sem_post(&results);
    }
    return unused;
}

static void with_detail(long round)
{
    TTRACE_SCOPE_IN("request", "request");
    TTRACE_DETAIL("number %ld", round);
    one_round(NULL);
}

static void with_name(long round)
{
    char name[32];

    snprintf(name, sizeof name, "job %ld", round);
    TTRACE_SCOPE_DYNAMIC("request", name);
    one_round(NULL);
}

static pthread_t start_thread(void *(*body)(void *))
{
    pthread_attr_t small;
    pthread_t thread;

    pthread_attr_init(&small);
    pthread_attr_setstacksize(&small, 128 << 10);
    if (pthread_create(&thread, &small, body, NULL))
        abort();
    return thread;
}

static void print_parts(const char *key, const long *ns)
{
    printf("\"%s\": {\"first\": %ld, \"second\": %ld, \"rest\": %ld}, ", key, ns[FIRST], ns[SECOND],
           ns[REST]);
}

int main(int count, char **arguments)
{
    const char *shape = arguments[1];
    long rounds = atol(arguments[5]);

    for (int part = 0; part < PARTS; part++)
        lengths_ns[part] = 1000 * atol(arguments[2 + part]);
    sem_init(&jobs, 0, 0);
    sem_init(&results, 0, 0);
    for (int threads = count > 6 ? atoi(arguments[6]) : 0; threads; threads--)
        start_thread(!strcmp(shape, "pool") || !strcmp(shape, "crowd") ? serve : idle);
    start_rounds();
    for (long round = 0; round < rounds; round++) {
        if (!strcmp(shape, "new-pids") && round == rounds / 4 && unshare(CLONE_NEWPID))
            abort();
        if (!strcmp(shape, "new-user") && round == rounds / 4 &&
            unshare(CLONE_NEWUSER | CLONE_NEWPID))
            abort();
        if (!strcmp(shape, "details"))
            with_detail(round);
        else if (!strcmp(shape, "names"))
            with_name(round);
        else if (!strcmp(shape, "pool"))
            sem_post(&jobs), sem_wait(&results);
        else if (!strcmp(shape, "crowd"))
            sem_post(&jobs);
        else if (!strcmp(shape, "threads"))
            pthread_join(start_thread(one_round), NULL);
        else
            next_round();
    }
    for (long round = 0; round < rounds && !strcmp(shape, "crowd"); round++)
        sem_wait(&results);
    printf("{");
    print_parts("wall", wall_ns);
    print_parts("cpu", cpu_ns);
    printf("\"main_cpu\": %ld, \"main_id\": %d}\n", read_ns(CLOCK_THREAD_CPUTIME_ID), getpid());
    fflush(stdout);
    if (getenv("THEN_KILL"))
        kill(getpid(), SIGKILL);
}
