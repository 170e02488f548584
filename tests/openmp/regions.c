// `./regions NAME` runs one kind of OpenMP construct, in the function of that name. Work is
// sleeping, which a busy machine hardly stretches. It prints what its own clock gave, in ns.
#include <omp.h>
#include <stdio.h>
#include <string.h>
#include <time.h>
#include <ucontext.h>
#include <unistd.h>

#define OPAQUE __attribute__((noinline))

enum { MS = 1000000 };

static long worked[2], waited[2], sum;

static long now_ns(void)
{
    struct timespec now;

    clock_gettime(CLOCK_MONOTONIC, &now);
    return now.tv_sec * 1000000000L + now.tv_nsec;
}

// The filter leaves this one alone, so its time is its caller's.
OPAQUE static long rest(long ms)
{
    long start = now_ns();

    nanosleep(&(struct timespec){0, ms * MS}, NULL);

    long end = now_ns();
    __atomic_add_fetch(&worked[omp_get_ancestor_thread_num(1) > 0], end - start, __ATOMIC_RELAXED);
    return end;
}

OPAQUE static void helper(long ms)
{
    rest(ms);
    __asm__ volatile("");
}

OPAQUE static void uneven(int slow_thread)
{
    long ends[2] = {0};

#pragma omp parallel num_threads(2)
    ends[omp_get_thread_num()] = rest(omp_get_thread_num() == slow_thread ? 45 : 15);

    long end = now_ns();
    for (int thread = 0; thread < 2; thread++)
        waited[thread] += end - ends[thread];
}

OPAQUE static void barrier(void)
{
#pragma omp parallel num_threads(2)
    for (int turn = 0; turn < 2; turn++) {
        long end = rest(omp_get_thread_num() == turn ? 60 : 10);
#pragma omp barrier
        waited[omp_get_thread_num()] += now_ns() - end;
    }
}

OPAQUE static void reduction(void)
{
#pragma omp parallel for num_threads(2) reduction(+ : sum) schedule(dynamic)
    for (int at = 0; at < 8; at++) {
        helper(20);
        sum += at;
    }
}

OPAQUE static void inner(void)
{
#pragma omp parallel num_threads(2)
    helper(40);
}

OPAQUE static void nested(void)
{
    omp_set_max_active_levels(2);
#pragma omp parallel num_threads(2)
    inner();
}

OPAQUE static void spawn(void)
{
    for (int at = 0; at < 3; at++) {
#pragma omp task
        helper(20);
#pragma omp task untied
        {
            helper(10);
#pragma omp task if (0)
            helper(5);
#pragma omp taskyield
            helper(10);
        }
    }
#pragma omp taskloop num_tasks(3)
    for (int at = 0; at < 3; at++)
        helper(10);
}

// Most of the tasks run after spawn() has returned.
OPAQUE static void tasks(void)
{
#pragma omp parallel num_threads(2)
#pragma omp single
    spawn();
}

// The third thread sits out more regions than a team keeps the ends of.
OPAQUE static void shrinking(void)
{
#pragma omp parallel num_threads(3)
    helper(30);
    for (int count = 0; count < 1100; count++) {
#pragma omp parallel num_threads(1)
        sum++;
    }
}

OPAQUE static void brief(void)
{
#pragma omp parallel num_threads(2)
    __asm__ volatile("");
}

// It is sampled under every filter.
OPAQUE static void kernel(void)
{
    rest(60);
    helper(20);
    rest(60);
    __asm__ volatile("");
}

// The filter leaves the second region alone. It finds a worker whose wait in the first is still
// open.
OPAQUE static void untraced(void)
{
    brief();
#pragma omp parallel num_threads(2)
    kernel();
}

static _Thread_local ucontext_t in_task, in_fiber;

static void fiber(void)
{
    setcontext(&in_task);
}

OPAQUE static void visit_fiber(void)
{
    static _Thread_local char stack[64 << 10];

    getcontext(&in_fiber);
    in_fiber.uc_stack = (stack_t){.ss_sp = stack, .ss_size = sizeof stack};
    makecontext(&in_fiber, fiber, 0);
    swapcontext(&in_task, &in_fiber);
}

// The tasks run at the region's last barrier.
OPAQUE static void fibers(void)
{
#pragma omp parallel num_threads(2)
    for (int at = 0; at < 3; at++) {
#pragma omp task
        {
            visit_fiber();
            rest(5);
        }
    }
    rest(150);
}

int main(int argc, char **argv)
{
    static const struct {
        const char *name;
        void (*run)(void);
    } kinds[] = {{"barrier", barrier}, {"reduction", reduction}, {"nested", nested},
                 {"tasks", tasks},     {"shrinking", shrinking}, {"untraced", untraced},
                 {"fibers", fibers}};

    // The library starts its threads here, where nothing is traced.
#pragma omp parallel num_threads(2)
    __asm__ volatile("");

    for (int count = 0; count < 4 && !strcmp(argv[argc - 1], "uneven"); count++) {
        uneven(count > 0);
        usleep(30000);
    }
    for (size_t at = 0; at < sizeof kinds / sizeof *kinds; at++)
        if (!strcmp(argv[argc - 1], kinds[at].name))
            kinds[at].run();
    usleep(60000);
    printf("{\"worked\": [%ld, %ld], \"waited\": [%ld, %ld], \"sum\": %ld}\n", worked[0], worked[1],
           waited[0], waited[1], sum);
}
