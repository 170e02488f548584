// Usage: churn SECONDS LIBRARY
// Starts threads, forks, loads a library and allocates, all at once. Prints the calls that it made.
#define OWN_MAIN
#include "scenario.h"

#include <dlfcn.h>
#include <stdatomic.h>
#include <ttrace.h>

static atomic_long jobs, allocations, children, loads;
static atomic_int is_over;

__attribute__((noinline)) void sampled_fill(char *block, size_t size)
{
    memset(block, 1, size);
    __asm__ volatile("" ::"r"(block) : "memory");
}

__attribute__((noinline)) void t_allocate(size_t size)
{
    char *block = malloc(size);

    CHECK(block);
    sampled_fill(block, size);
    free(block);
}

static void *t_job(void *number)
{
    TTRACE_DETAIL("job %ld", (long)number % 1000);
    for (int round = 0; round < 20; round++, allocations++)
        t_allocate(16 << round % 16);
    jobs++;
    if ((long)number % 3 == 0)
        pthread_exit(NULL);
    return NULL;
}

static void *start_threads(void *unused)
{
    for (long number = 0; !is_over; usleep(1000)) {
        pthread_t threads[3];

        for (int at = 0; at < 3; at++)
            threads[at] = start_thread(t_job, (void *)number++);
        for (int at = 0; at < 3; at++)
            pthread_join(threads[at], NULL);
    }
    return unused;
}

__attribute__((noinline)) void t_child(void)
{
    usleep(100);
}

// A child leaves by the system call's wrapper, or by exec(): another thread may be in dlopen().
static void *fork_children(void *unused)
{
    for (; !is_over; children++, usleep(200000)) {
        pid_t child = fork();

        if (!child) {
            t_child();
            if (children % 2)
                execlp("sh", "sh", "-c", "exit 7", NULL);
            _exit(STATUS);
        }
        await_child(child);
    }
    return unused;
}

static void *load_library(void *path)
{
    for (; !is_over; loads++, usleep(10000)) {
        void *library = dlopen(path, RTLD_NOW);

        CHECK(library);
        ((void (*)(void))dlsym(library, "t_loaded"))();
        CHECK(!dlclose(library));
    }
    return NULL;
}

int main(int count, char **arguments)
{
    CHECK(count == 3);

    pthread_t threads[] = {start_thread(start_threads, NULL), start_thread(start_threads, NULL),
                           start_thread(fork_children, NULL),
                           start_thread(load_library, arguments[2])};

    tell("started", 0, 0);
    sleep(atoi(arguments[1]));
    is_over = 1;
    for (size_t at = 0; at < sizeof threads / sizeof *threads; at++)
        pthread_join(threads[at], NULL);
    tell("t_job", jobs, -1);
    tell("t_allocate", allocations, -1);
    tell("t_child", children, -1);
    tell("t_loaded", loads, -1);
    return STATUS;
}
