// Starts children with vfork, posix_spawn and system; the vfork ones make a traced call that never
// returns. A naive tracer lets a child that shares its memory corrupt or shut down the parent's
// state.
//
// exit: 0
// calls: t_vfork=2 t_become=2 t_spawn=1 t_system=1 t_child=2 t_later=1
// self_ms: t_vfork=200 t_child=100 t_later=60
#include "spin.h"
#include <spawn.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

extern char **environ;

__attribute__((noinline, noreturn)) void t_become(char **command)
{
    execv(command[0], command);
    _exit(127);
}

pid_t t_vfork(char **command)
{
    pid_t child = vfork(); // NOLINT(clang-analyzer-security.insecureAPI.vfork)
    if (child == 0)
        t_become(command); // NOLINT(clang-analyzer-unix.Vfork)
    spin_ms(100);
    return child;
}

pid_t t_spawn(char **command)
{
    pid_t child;
    return posix_spawn(&child, command[0], NULL, NULL, command, environ) == 0 ? child : -1;
}

int t_system(void)
{
    return system("exit 5");
}
void t_child(void)
{
    spin_ms(50);
}
void t_later(void)
{
    spin_ms(60);
}

static int exit_code(int status)
{
    return WIFEXITED(status) ? WEXITSTATUS(status) : -1;
}

static int wait_for(pid_t child)
{
    int status;
    return child > 0 && waitpid(child, &status, 0) == child ? exit_code(status) : -1;
}

int main(int argc, char **argv)
{
    char *self[] = {argv[0], "child", NULL};
    char *missing[] = {"./no-such-program", NULL};

    if (argc > 1) {
        t_child();
        return 11;
    }
    if (wait_for(t_vfork(self)) != 11)
        return 1;
    if (wait_for(t_vfork(missing)) != 127)
        return 2;
    if (wait_for(t_spawn(self)) != 11)
        return 3;
    if (exit_code(t_system()) != 5)
        return 4;
    t_later();
    return 0;
}
