// Forks inside a traced frame that both processes then leave normally. A naive tracer reports the
// work before the fork twice, or lets one process overwrite the other.
//
// exit: 0
// calls: t_before=1 t_split=1 t_child=1 t_parent=1 t_both=2
// self_ms: t_before=60 t_split=130 t_child=70 t_parent=50 t_both=80
// total_ms: t_split=200
#include "spin.h"
#include <sys/wait.h>
#include <unistd.h>

void t_before(void)
{
    spin_ms(60);
}
void t_child(void)
{
    spin_ms(70);
}
void t_parent(void)
{
    spin_ms(50);
}
void t_both(void)
{
    spin_ms(40);
}

pid_t t_split(void)
{
    spin_ms(50);
    pid_t child = fork();
    if (child == 0) {
        spin_ms(80);
        t_child();
    }
    return child;
}

int main(void)
{
    int status;

    t_before();
    pid_t child = t_split();
    if (child == 0) {
        t_both();
        return 9;
    }
    if (child < 0 || waitpid(child, &status, 0) != child)
        return 1;
    t_parent();
    t_both();
    return WIFEXITED(status) && WEXITSTATUS(status) == 9 ? 0 : 2;
}
