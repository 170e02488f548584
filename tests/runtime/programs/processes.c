// Ways to end or copy a process.
#include "scenario.h"

#include <sched.h>
#include <signal.h>
#include <sys/time.h>

#if !__GLIBC_PREREQ(2, 34)
#define _Fork() syscall(SYS_clone, SIGCHLD, 0, 0, 0, 0)
#define closefrom(first)                                                                           \
    for (int descriptor = first; descriptor < 1024; descriptor++)                                  \
    close(descriptor)
#endif

static char child_stack[256 << 10] __attribute__((aligned(16)));

void t_work(void)
{
    WORK();
}

void t_end(void (*end)(int))
{
    WORK();
    end(STATUS);
}

SCENARIO(quick_exit_with_a_handler)
{
    at_quick_exit(t_work);
    t_end(quick_exit);
}

static void *exit_here(void *unused)
{
    t_end(exit);
    return unused;
}

SCENARIO(exit_from_a_thread)
{
    atexit(t_work);
    pthread_join(start_thread(exit_here, NULL), NULL);
}

static void exit_in_handler(int number)
{
    (void)number;
    t_end(exit);
}

SCENARIO(exit_from_a_handler)
{
    signal(SIGTERM, exit_in_handler);
    raise(SIGTERM);
}

static void *exit_last(void *first)
{
    pthread_join(*(pthread_t *)first, NULL);
    t_work();
    syscall(SYS_exit, STATUS);
    return NULL;
}

SCENARIO(every_thread_ends_by_the_system_call)
{
    static pthread_t first;

    first = pthread_self();
    t_work();
    start_thread(exit_last, &first);
    syscall(SYS_exit, STATUS);
}

SCENARIO(daemon_call)
{
    pid_t child = fork();

    if (child) {
        waitpid(child, NULL, 0);
        return;
    }
    t_work();
    CHECK(!daemon(0, 1));
    t_work();
}

// The scope is open in both processes.
#define SPLIT(copy)                                                                                \
    WORK();                                                                                        \
    pid_t child = (pid_t)(copy);                                                                   \
    MORE_WORK();                                                                                   \
    t_work();                                                                                      \
    return child

static void join(pid_t child)
{
    if (child)
        await_child(child);
}

pid_t t_fork_without_handlers(void)
{
    SPLIT(_Fork());
}

SCENARIO(fork_without_handlers)
{
    join(t_fork_without_handlers());
}

pid_t t_fork_by_number(void)
{
    SPLIT(syscall(SYS_clone, SIGCHLD, 0, 0, 0, 0));
}

SCENARIO(fork_by_the_system_call)
{
    join(t_fork_by_number());
}

static int work_in_clone(void *unused)
{
    (void)unused;
    t_work();
    return STATUS;
}

static void clone_with(int flags)
{
    await_child(clone(work_in_clone, child_stack + sizeof child_stack, flags, NULL));
    t_work();
}

SCENARIO(clone_with_shared_memory)
{
    clone_with(CLONE_VM | SIGCHLD);
}

SCENARIO(clone_with_a_copy_of_memory)
{
    clone_with(SIGCHLD);
}

static volatile long spins;

void t_spin(void)
{
    spins++;
}

static int spin_in_clone(void *unused)
{
    (void)unused;
    for (int call = 0; call < 500000; call++)
        t_spin();
    return STATUS;
}

// The two share one thread's storage, so their figures mix; but both must come to no harm.
SCENARIO(clone_that_runs_beside_its_parent)
{
    pid_t child = clone(spin_in_clone, child_stack + sizeof child_stack, CLONE_VM | SIGCHLD, NULL);

    spin_in_clone(NULL);
    await_child(child);
    tell("t_spin", -1, -1);
}

static volatile sig_atomic_t forks, is_child;

static void fork_in_handler(int number)
{
    pid_t child = fork();

    (void)number;
    if (child) {
        await_child(child);
        forks++;
    } else {
        is_child = 1;
    }
}

// The child goes on with whatever hook the signal interrupted.
SCENARIO(fork_in_a_signal_handler)
{
    signal(SIGALRM, fork_in_handler);
    while (forks < 40 && !is_child) {
        int before = forks;

        setitimer(ITIMER_REAL, &(struct itimerval){.it_value = {0, 100}}, NULL);
        while (forks == before && !is_child)
            t_spin();
    }
    t_spin();
    tell("t_spin", -1, -1);
}

SCENARIO(popen_and_system)
{
    char line[8];
    FILE *output = popen("echo hi", "r");

    t_work();
    CHECK(fgets(line, sizeof line, output) && !strcmp(line, "hi\n") && !pclose(output));
    CHECK(system("exit 3") == 3 << 8);
    t_work();
}

void t_brief(void)
{
    tell(__func__, 1, -1);
}

static void *fork_often(void *unused)
{
    for (int round = 0; round < 25; round++) {
        pid_t child = fork();

        t_brief();
        if (!child)
            (round % 2 ? exit : _exit)(STATUS);
        await_child(child);
    }
    return unused;
}

SCENARIO(fork_storm)
{
    pthread_t threads[4];

    for (int at = 0; at < 4; at++)
        threads[at] = start_thread(fork_often, NULL);
    for (int at = 0; at < 4; at++)
        pthread_join(threads[at], NULL);
}

SCENARIO(closed_standard_streams)
{
    t_work();
    closefrom(0);
}
