// Programs that the tick's signal must leave alone. They run with TTRACE_SIGNAL=always.
#include "scenario.h"

#include <errno.h>
#include <poll.h>
#include <semaphore.h>
#include <signal.h>
#include <stdbool.h>
#include <sys/epoll.h>
#include <sys/signalfd.h>
#include <ucontext.h>

enum { MANY_TICKS_US = 60000 };

static volatile sig_atomic_t signals_seen;

static long cpu_us(void)
{
    struct timespec now;

    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return now.tv_sec * 1000000L + now.tv_nsec / 1000;
}

void t_compute(long us)
{
    for (long end = cpu_us() + us; cpu_us() < end;)
        ;
}

static bool has_handler(void)
{
    FILE *status = fopen("/proc/thread-self/status", "r");
    unsigned long long caught = 0;
    char line[256];

    while (fgets(line, sizeof line, status))
        sscanf(line, "SigCgt: %llx", &caught);
    fclose(status);
    return caught >> (SIGURG - 1) & 1;
}

static void get_ticks(void)
{
    t_compute(MANY_TICKS_US);
    CHECK(has_handler());
}

SCENARIO(no_call_is_interrupted)
{
    const struct timespec brief = {0, 20000};
    struct epoll_event event;
    int poller = epoll_create1(0);
    sigset_t none;
    sem_t never;

    sigemptyset(&none);
    sem_init(&never, 0, 0);
    get_ticks();
    for (int round = 0; round < 600; round++) {
        struct timespec until;

        t_compute(50);
        CHECK(ppoll(NULL, 0, &brief, round % 2 ? &none : NULL) == 0);
        CHECK(nanosleep(&brief, NULL) == 0);
        CHECK(epoll_wait(poller, &event, 1, round % 16 == 0) == 0);
        clock_gettime(CLOCK_REALTIME, &until);
        until.tv_nsec += until.tv_nsec < 900000000 ? brief.tv_nsec : 0;
        CHECK(sem_timedwait(&never, &until) == -1 && errno == ETIMEDOUT);
    }
    CHECK(has_handler());
}

static void *take_no_signal(void *all)
{
    t_compute(MANY_TICKS_US);
    CHECK(sigtimedwait(all, NULL, &(struct timespec){0, 10000000}) == -1 && errno == EAGAIN);
    return NULL;
}

SCENARIO(waiting_for_all_signals)
{
    sigset_t all, before;

    get_ticks();
    sigfillset(&all);
    pthread_sigmask(SIG_BLOCK, &all, &before);
    take_no_signal(&all);
    pthread_join(start_thread(take_no_signal, &all), NULL);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    get_ticks();
}

SCENARIO(reading_all_signals)
{
    struct signalfd_siginfo info;
    sigset_t all;

    get_ticks();
    sigfillset(&all);
    sigprocmask(SIG_BLOCK, &all, NULL);

    int reader = signalfd(-1, &all, SFD_NONBLOCK);
    t_compute(MANY_TICKS_US);
    CHECK(read(reader, &info, sizeof info) == -1 && errno == EAGAIN);
    kill(getpid(), SIGURG);
    CHECK(read(reader, &info, sizeof info) == sizeof info && info.ssi_code == SI_USER);
}

static void count_signal(int number)
{
    (void)number;
    signals_seen++;
}

static void expect_only_own_signal(void)
{
    t_compute(MANY_TICKS_US);
    CHECK(signals_seen == 0);
    raise(SIGURG);
    CHECK(signals_seen == 1);
}

SCENARIO(handler_set_later)
{
    get_ticks();
    CHECK(signal(SIGURG, count_signal) == SIG_DFL);
    expect_only_own_signal();
}

static void before_the_runtime(int count, char **arguments)
{
    if (count > 1 && !strcmp(arguments[1], "handler_set_first"))
        (void)((__typeof__(signal) *volatile){signal})(SIGURG, count_signal);
}

__attribute__((section(".preinit_array"),
               used)) static void (*const first)(int, char **) = before_the_runtime;

SCENARIO(handler_set_first)
{
    expect_only_own_signal();
}

static void fiber_body(void)
{
    t_compute(MANY_TICKS_US);
}

SCENARIO(fiber_with_a_small_stack)
{
    enum { BELOW = 16 << 10, STACK = 2 << 10 };
    static char memory[BELOW + STACK], untouched[BELOW];
    ucontext_t home, fiber;

    get_ticks();
    getcontext(&fiber);
    fiber.uc_stack = (stack_t){.ss_sp = memory + BELOW, .ss_size = STACK};
    fiber.uc_link = &home;
    makecontext(&fiber, fiber_body, 0);
    swapcontext(&home, &fiber);
    CHECK(!memcmp(memory, untouched, BELOW) && has_handler());
}

SCENARIO(own_signal_stack_that_is_too_small)
{
    enum { BELOW = 16 << 10, STACK = 4 << 10 };
    static char memory[BELOW + STACK], untouched[BELOW + STACK];

    get_ticks();
    CHECK(!sigaltstack(&(stack_t){.ss_sp = memory + BELOW, .ss_size = STACK}, NULL));
    t_compute(MANY_TICKS_US);
    CHECK(!memcmp(memory, untouched, sizeof memory));
}

SCENARIO(forking)
{
    get_ticks();
    for (int round = 0; round < 3; round++) {
        pid_t child = fork();

        if (!child) {
            get_ticks();
            exit(STATUS);
        }
        await_child(child);
    }
    get_ticks();
}

SCENARIO(executing)
{
    get_ticks();
    execlp("sh", "sh", "-c",
           "trap 'exit 1' URG; i=0; while [ $i -lt 30000 ]; do i=$((i+1)); done; exit 7", NULL);
    CHECK(false);
}

// With TTRACE_SIGNAL=never.
SCENARIO(no_signal)
{
    stack_t stack;

    t_compute(MANY_TICKS_US);
    CHECK(!has_handler() && !sigaltstack(NULL, &stack) && stack.ss_flags == SS_DISABLE);
}
