// A program made of scenarios: `./program NAME` runs one, and ends with STATUS if all went well.
// Each is its own reference. Its t_* functions print their calls, and the time that they took.
#ifndef SCENARIO_H
#define SCENARIO_H

#ifndef _GNU_SOURCE
#define _GNU_SOURCE
#endif
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

enum { STATUS = 7 };

#ifndef WORK_NS
#define WORK_NS 20000000
#endif

#define CHECK(condition) ((condition) ? (void)0 : fail(#condition))

// A t_* function starts with CALLED() or WORK(), which also takes some time. MORE_WORK() only does
// that.
#define CALLED() tell(__func__, 1, 0)
#define WORK() tell(__func__, 1, rest())
#define MORE_WORK() tell(__func__, 0, rest())

#define SCENARIO(name)                                                                             \
    static void name(void);                                                                        \
    __attribute__((constructor)) static void offer_##name(int count, char **arguments)             \
    {                                                                                              \
        if (count > 1 && !strcmp(arguments[1], #name))                                             \
            chosen = name;                                                                         \
    }                                                                                              \
    static void name(void)

__attribute__((unused)) static void (*chosen)(void);

// NOLINTBEGIN(bugprone-signal-handler): these take no lock, unless the test has failed already
__attribute__((noreturn, unused)) static void fail(const char *condition)
{
    perror(condition);
    _exit(1);
}

static inline long now_ns(void)
{
    struct timespec now;

    clock_gettime(CLOCK_MONOTONIC, &now);
    return now.tv_sec * 1000000000L + now.tv_nsec;
}

static inline long rest(void)
{
    struct timespec left = {0, WORK_NS};
    long start = now_ns();

    while (nanosleep(&left, &left) != 0)
        ;
    return now_ns() - start;
}

static inline void tell(const char *function, long calls, long ns)
{
    char line[80];
    int length = snprintf(line, sizeof line, "%s %ld %ld\n", function, calls, ns);

    CHECK(write(STDOUT_FILENO, line, length) == length);
}
// NOLINTEND(bugprone-signal-handler)

static inline void await_child(pid_t child)
{
    int status;

    CHECK(child > 0 && waitpid(child, &status, __WALL) == child);
    CHECK(WIFEXITED(status) && WEXITSTATUS(status) == STATUS);
}

static inline pthread_t start_thread(void *(*body)(void *), void *argument)
{
    pthread_t thread;

    CHECK(pthread_create(&thread, NULL, body, argument) == 0);
    return thread;
}

static inline void run_on_stack_of(size_t size, void *(*body)(void *))
{
    pthread_attr_t attributes;
    pthread_t thread;

    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, size);
    CHECK(pthread_create(&thread, &attributes, body, NULL) == 0);
    pthread_join(thread, NULL);
}

#ifndef OWN_MAIN
int main(void)
{
    CHECK(chosen);
    chosen();
    return STATUS;
}
#endif

#endif
