// `./tasks NAME COUNT` hands work to a pool of two threads. Valid as C++ too.
#include <pthread.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <time.h>
#include <ttrace.h>
#include <unistd.h>

#define OPAQUE __attribute__((noinline))

struct task {
    void (*run)(ttrace_origin origin, long number);
    ttrace_origin origin;
    long number;
};

static struct task queue[64];
static size_t queued, unfinished;
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t changed = PTHREAD_COND_INITIALIZER;

OPAQUE static void submit(void (*run)(ttrace_origin, long), long number)
{
    struct task task = {run, ttrace_here(), number};

    pthread_mutex_lock(&lock);
    queue[queued++] = task;
    unfinished++;
    pthread_cond_broadcast(&changed);
    pthread_mutex_unlock(&lock);
}

TTRACE_IN("pool") static void *worker(void *unused)
{
    ttrace_thread_name("worker");
    for (pthread_mutex_lock(&lock);;) {
        while (!queued)
            pthread_cond_wait(&changed, &lock);

        struct task task = queue[--queued];
        pthread_mutex_unlock(&lock);
        task.run(task.origin, task.number);
        pthread_mutex_lock(&lock);
        if (!--unfinished)
            pthread_cond_broadcast(&changed);
    }
    return unused;
}

static void drain(void)
{
    pthread_mutex_lock(&lock);
    while (unfinished)
        pthread_cond_wait(&changed, &lock);
    pthread_mutex_unlock(&lock);
}

// ---- Who pays ----

// It prints its own length, after the number that stands for who asked.
OPAQUE TTRACE_IN("disk") static void write_block(long number)
{
    struct timespec start, end;

    clock_gettime(CLOCK_MONOTONIC, &start);
    usleep((useconds_t)number * 10000);
    clock_gettime(CLOCK_MONOTONIC, &end);
    printf("%ld %ld\n", number,
           (end.tv_sec - start.tv_sec) * 1000000000 + end.tv_nsec - start.tv_nsec);
}

static void job(ttrace_origin origin, long number)
{
    TTRACE_SCOPE_FROM(origin, "job");
    write_block(number);
}

OPAQUE TTRACE_IN("import") static void import_all(void)
{
    for (int count = 0; count < 4; count++)
        submit(job, 3);
    usleep(1000);
}

OPAQUE TTRACE_IN("export") static void export_all(void)
{
    submit(job, 2);
    usleep(1000);
}

// The filter samples this one.
OPAQUE static void sampled_backup(void)
{
    submit(job, 4);
    __asm__ volatile("");
}

static void givers(void)
{
    ttrace_origin none = {{0, 0}}, wild = {{UINT64_MAX, UINT64_MAX}};

    import_all();
    export_all();
    sampled_backup();
    drain();
    job(none, 0);
    job(wild, 0);
}

// ---- Tasks that hand on to tasks ----

static void relay(ttrace_origin origin, long left);

OPAQUE TTRACE static void even(long left)
{
    submit(relay, left);
}

OPAQUE TTRACE static void odd(long left)
{
    submit(relay, left);
}

static void relay(ttrace_origin origin, long left)
{
    TTRACE_SCOPE_FROM(origin, "relay");
    if (left)
        (left * left % 7 % 2 ? odd : even)(left - 1);
}

OPAQUE TTRACE static void start_relay(long count)
{
    submit(relay, count);
}

// Twelve kinds of task, in any order, make more chains than are kept.
static void shuffle(long count)
{
    ttrace_origin origin = {{0, 0}};

#define KIND(number)                                                                               \
    case number: {                                                                                 \
        TTRACE_SCOPE_FROM(origin, "kind " #number);                                                \
        origin = ttrace_here();                                                                    \
        break;                                                                                     \
    }
    while (count--) {
        // clang-format off
        switch (random() % 12) {
        KIND(0) KIND(1) KIND(2) KIND(3) KIND(4) KIND(5) KIND(6) KIND(7) KIND(8) KIND(9) KIND(10) KIND(11)
        }
        // clang-format on
    }
}

// A task that waits helps with others, so each runs inside each. It prints the KB that this took.
static void helping(long count)
{
    ttrace_origin *origins = (ttrace_origin *)calloc(count, sizeof *origins);
    struct rusage before, after;
    char name[32];

    for (long at = 0; at < count; at++) {
        snprintf(name, sizeof name, "giver %ld", at);
        TTRACE_SCOPE_DYNAMIC("", name);
        origins[at] = ttrace_here();
    }
    getrusage(RUSAGE_SELF, &before);
    for (long outer = 0; outer < count; outer++) {
        TTRACE_SCOPE_FROM(origins[outer], "outer");
        for (long inner = 0; inner < count; inner++) {
            TTRACE_SCOPE_FROM(origins[inner], "inner");
        }
    }
    getrusage(RUSAGE_SELF, &after);
    printf("%ld\n", after.ru_maxrss - before.ru_maxrss);
    free(origins);
}

OPAQUE TTRACE static ttrace_origin prepare(void)
{
    return ttrace_here();
}

static void forked(void)
{
    ttrace_origin origin = prepare();

    if (fork())
        wait(NULL);
    else
        job(origin, 1);
}

int main(int argc, char **argv)
{
    pthread_t thread;

    for (int count = 0; count < 2 && strcmp(argv[1], "forked") != 0; count++)
        pthread_create(&thread, NULL, worker, NULL);
    if (!strcmp(argv[1], "givers"))
        givers();
    else if (!strcmp(argv[1], "relay"))
        start_relay(atol(argv[argc - 1]));
    else if (!strcmp(argv[1], "shuffle"))
        shuffle(atol(argv[argc - 1]));
    else if (!strcmp(argv[1], "helping"))
        helping(atol(argv[argc - 1]));
    else
        forked();
    drain();
}
