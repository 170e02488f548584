// Survives one failed exec, then replaces itself with a second image under the same process id. A
// naive tracer stops at the failed exec, or lets the second image overwrite the first one's data.
//
// exit: 0
// calls: t_common=2 t_replace=1 t_after_failure=1 t_second_image=1
// self_ms: t_common=100 t_replace=60 t_after_failure=40 t_second_image=70
// total_ms: t_replace=100
// unseen_end
#include "spin.h"
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

void t_common(void)
{
    spin_ms(50);
}

void t_after_failure(void)
{
    spin_ms(40);
}

int t_replace(const char *program)
{
    char pid_text[16];
    snprintf(pid_text, sizeof pid_text, "%d", (int)getpid());
    if (execl("./no-such-program", "none", (char *)NULL) != -1 || errno != ENOENT)
        return 1;
    t_after_failure();
    spin_ms(60);
    execl(program, program, pid_text, (char *)NULL);
    return 2;
}

int t_second_image(const char *pid_text)
{
    spin_ms(70);
    return atoi(pid_text) == getpid() ? 0 : 3;
}

int main(int argc, char **argv)
{
    t_common();
    return argc > 1 ? t_second_image(argv[1]) : t_replace(argv[0]);
}
