// Starts a child with clone(), which runs no fork handler, and works on while the child does. A
// naive tracer's child writes into the memory that it still shares with the parent's tracer.
//
// exit: 0
// calls: t_parent=1 t_parent_step=3
// more: t_child t_child_step
// self_ms: t_parent_step=120
#define _GNU_SOURCE
#include "spin.h"
#include <sched.h>
#include <signal.h>
#include <sys/wait.h>

static char child_stack[256 * 1024];

void t_child_step(void)
{
    spin_ms(1);
}

int t_child(void *unused)
{
    (void)unused;
    for (int i = 0; i < 60; i++)
        t_child_step();
    return 3;
}

void t_parent_step(void)
{
    spin_ms(40);
}

int t_parent(void)
{
    int status = 0;
    pid_t child = clone(t_child, child_stack + sizeof child_stack, SIGCHLD, 0);

    for (int i = 0; i < 3; i++)
        t_parent_step();
    return waitpid(child, &status, 0) == child && WIFEXITED(status) && WEXITSTATUS(status) == 3;
}

int main(void)
{
    return !t_parent();
}
