// `./calls NAME` makes one kind of calls. Where their lengths matter, it prints what its own clock
// gave for each.
#define _GNU_SOURCE
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <time.h>
#include <ttrace.h>
#include <ucontext.h>
#include <unistd.h>

#define OPAQUE __attribute__((noinline))

enum { US = 1000, MS = 1000000 };

static long now_ns(void)
{
    struct timespec now;

    clock_gettime(CLOCK_MONOTONIC, &now);
    return now.tv_sec * 1000000000L + now.tv_nsec;
}

static void spin(long ns)
{
    for (long end = now_ns() + ns; now_ns() < end;)
        ;
}

static void rest(long ns)
{
    nanosleep(&(struct timespec){0, ns}, NULL);
}

// ---- Lengths, on many threads ----

enum { THREADS = 4, CALLS = 500 };

static long lengths[THREADS][CALLS];

OPAQUE TTRACE static long work(long ns)
{
    long start = now_ns();

    spin(ns);
    return now_ns() - start;
}

OPAQUE TTRACE static void nothing(void)
{
    __asm__ volatile("");
}

static void *vary(void *results)
{
    for (long call = 0; call < CALLS; call++) {
        ((long *)results)[call] = work(20L * US + call * call % 200 * US);
        for (int quick = 0; quick < 1000; quick++)
            nothing();
    }
    return NULL;
}

static void varied(void)
{
    pthread_t threads[THREADS];

    for (int at = 0; at < THREADS; at++)
        pthread_create(&threads[at], NULL, vary, lengths[at]);
    for (int at = 0; at < THREADS; at++) {
        pthread_join(threads[at], NULL);
        for (int call = 0; call < CALLS; call++)
            printf("%ld\n", lengths[at][call]);
    }
}

static void *call_once(void *unused)
{
    nothing();
    return unused;
}

// More than keep rows of their own.
static void short_threads(void)
{
    for (int count = 0; count < 5000; count++) {
        pthread_t thread;

        pthread_create(&thread, NULL, call_once, NULL);
        pthread_join(thread, NULL);
    }
}

// ---- Calls that are not one scope each ----

OPAQUE TTRACE static void direct(int depth)
{
    if (depth)
        direct(depth - 1);
    __asm__ volatile("");
}

static void pong(int depth);

OPAQUE TTRACE static void ping(int depth)
{
    pong(depth);
}

OPAQUE TTRACE static void pong(int depth)
{
    if (depth)
        ping(depth - 1);
}

static void recursion(void)
{
    for (int count = 0; count < 200; count++) {
        direct(5);
        ping(5);
    }
}

OPAQUE TTRACE static pid_t split(void)
{
    pid_t child = fork();

    if (!child) {
        rest(300L * MS);
        nothing();
    }
    return child;
}

static void forking(void)
{
    ttrace_span span = ttrace_span_begin("span");
    long start = now_ns();
    pid_t child = split();

    ttrace_span_end(span);
    if (child) {
        printf("%ld\n", now_ns() - start);
        waitpid(child, NULL, 0);
    }
}

static ucontext_t scheduler, fibers[2];
static int running;

OPAQUE TTRACE static void request(void)
{
    long start = now_ns();

    for (int turn = 0; turn < 3; turn++) {
        rest(5L * MS);
        swapcontext(&fibers[running], &scheduler);
    }
    printf("%ld\n", now_ns() - start);
}

static void switching(void)
{
    static char stacks[2][1 << 16];

    for (int at = 0; at < 2; at++) {
        getcontext(&fibers[at]);
        fibers[at].uc_stack = (stack_t){.ss_sp = stacks[at], .ss_size = sizeof stacks[at]};
        fibers[at].uc_link = &scheduler;
        makecontext(&fibers[at], request, 0);
    }
    for (int turn = 0; turn < 8; turn++) {
        running = turn % 2;
        swapcontext(&scheduler, &fibers[running]);
    }
}

static void paused(void)
{
    nothing();
    ttrace_pause();
    work(MS);
    nothing();
    ttrace_resume();
    nothing();
}

// ---- A slow call among many ----

static long disk_ns, parse_ns, index_ns;

OPAQUE TTRACE_IN("disk") static void read_block(long ns)
{
    long start = now_ns();

    rest(ns);
    disk_ns = now_ns() - start;
}

OPAQUE TTRACE_IN("parse") static void parse_token(void)
{
    spin(3L * US);
}

// The filter samples this one.
OPAQUE static void sampled_index(long ns)
{
    long start = now_ns();

    rest(ns);
    index_ns = now_ns() - start;
}

OPAQUE TTRACE static void load(void)
{
    read_block(60L * MS);

    long start = now_ns();
    for (int token = 0; token < 20000; token++)
        parse_token();
    parse_ns = now_ns() - start;
    sampled_index(150L * MS);
}

OPAQUE TTRACE_IN("server") static void serve(int number, int slow)
{
    TTRACE_DETAIL("request %d", number);
    if (number == slow)
        load();
}

// The slow one comes after the cap on details.
static void needle(void)
{
    ttrace_thread_name("listener");
    for (int number = 0; number < 140000; number++)
        serve(number, 139000);
    printf("%ld %ld %ld\n", disk_ns, parse_ns, index_ns);
}

int main(int argc, char **argv)
{
    static const struct {
        const char *name;
        void (*run)(void);
    } kinds[] = {{"varied", varied},   {"short_threads", short_threads}, {"recursion", recursion},
                 {"forking", forking}, {"switching", switching},         {"paused", paused},
                 {"needle", needle}};

    for (size_t at = 0; argc > 1 && at < sizeof kinds / sizeof *kinds; at++) {
        if (!strcmp(argv[1], kinds[at].name)) {
            kinds[at].run();
            return 0;
        }
    }
    return 2;
}
