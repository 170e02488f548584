/* One scenario for each kind of stack; the first argument chooses. */
#include "burn.h"

#include <dlfcn.h>
#include <fcntl.h>
#include <pthread.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <ucontext.h>
#include <unistd.h>

static char **arguments;

APART void helper(const char *label, double ms)
{
    BURN(label, ms);
}

static inline __attribute__((always_inline)) void inlined(void)
{
    BURN("inlined", 100);
}

APART void parse(void)
{
    helper("parse", 200);
    inlined();
}

/* It leaves no frame. */
APART void emit(void)
{
    helper("emit", 100);
}

APART void callers(void)
{
    parse();
    emit();
    RETURN_HERE();
}

APART void early(void)
{
    BURN("early", 150);
}

APART void late(void)
{
    BURN("late", 150);
}

APART void phases(void)
{
    early();
    usleep(600000);
    late();
    RETURN_HERE();
}

APART void *worker(void *name)
{
    prctl(PR_SET_NAME, name);
    helper(name, 150);
    return NULL;
}

APART void threads(void)
{
    pthread_t first, second;

    pthread_create(&first, NULL, worker, "first");
    pthread_create(&second, NULL, worker, "second");
    pthread_join(first, NULL);
    pthread_join(second, NULL);
}

APART void children(void)
{
    if (!fork()) {
        helper("forked", 100);
        execl(arguments[2], arguments[2], "callers", NULL);
        _exit(1);
    }
    wait(NULL);
}

/* The second library gets the addresses of the first. */
APART void libraries(void)
{
    for (char **path = arguments + 2; *path; path++) {
        void *library = dlopen(*path, RTLD_NOW);

        ((void (*)(void))dlsym(library, "enter"))();
        dlclose(library);
    }
}

static char from[1 << 16], to[1 << 16];
static volatile size_t size = sizeof from;

APART void copier(void)
{
    REPEAT_FOR("copier", 150, for (int i = 0; i < 100; i++) memcpy(to, from, size));
    __asm__ volatile("" : : "r"(to), "r"(from) : "memory");
}

APART void reader(void)
{
    static char buffer[1 << 20];
    int zeros = open("/dev/zero", O_RDONLY);

    REPEAT_FOR("reader", 400, size = read(zeros, buffer, sizeof buffer));
}

APART void system_calls(void)
{
    copier();
    reader();
    RETURN_HERE();
}

static void *read_then_work(void *name)
{
    reader();
    return worker(name);
}

APART void reading_threads(void)
{
    pthread_t other;

    pthread_create(&other, NULL, read_then_work, "other");
    worker("first");
    pthread_join(other, NULL);
}

static void handler(int number)
{
    (void)number;
    helper("handler", 100);
    RETURN_HERE();
}

static void fiber(void)
{
    helper("fiber", 100);
    RETURN_HERE();
}

APART void recurse(int depth)
{
    if (depth)
        recurse(depth - 1);
    else
        helper("recurse", 100);
    RETURN_HERE();
}

APART void odd_frames(void)
{
    static char stack[1 << 16];
    ucontext_t back, context;

    sigaction(SIGUSR1, &(struct sigaction){.sa_handler = handler}, NULL);
    raise(SIGUSR1);
    getcontext(&context);
    context.uc_stack = (stack_t){.ss_sp = stack, .ss_size = sizeof stack};
    context.uc_link = &back;
    makecontext(&context, fiber, 0);
    swapcontext(&back, &context);
    recurse(50);
    RETURN_HERE();
}

/* big_frame SIZE FILLED: perf's copy of a stack ends at a page that was never touched. */
APART void big_frame(void)
{
    volatile char room[atoi(arguments[2])];

    for (int at = atoi(arguments[3]); at--;)
        room[at] = 0;
    helper("big_frame", 200);
    __asm__ volatile("" : : "r"(room));
}

static void *brief(void *unused)
{
    for (double start = cpu_ms(); cpu_ms() < start + 1;)
        ;
    return unused;
}

APART void brief_threads(void)
{
    pthread_t thread;
    struct timespec used;

    for (int count = 0; count < 300; count++) {
        pthread_create(&thread, NULL, brief, NULL);
        pthread_join(thread, NULL);
    }
    clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &used);
    dprintf(1, "all %.3f\n", (double)used.tv_sec * 1e3 + (double)used.tv_nsec / 1e6);
}

int main(int count, char **words)
{
    static const struct {
        const char *name;
        void (*run)(void);
    } scenarios[] = {
        {"callers", callers},
        {"phases", phases},
        {"threads", threads},
        {"children", children},
        {"libraries", libraries},
        {"system_calls", system_calls},
        {"odd_frames", odd_frames},
        {"big_frame", big_frame},
        {"brief_threads", brief_threads},
        {"reading_threads", reading_threads},
    };

    arguments = words;
    for (size_t at = 0; count > 1 && at < sizeof scenarios / sizeof *scenarios; at++)
        if (!strcmp(words[1], scenarios[at].name))
            scenarios[at].run();
    return 0;
}
