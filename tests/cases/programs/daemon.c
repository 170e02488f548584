// Double fork, setsid, chdir("/") and closing every descriptor before a grandchild does the work. A
// naive tracer loses the grandchild's data along with its descriptor or its relative path.
//
// exit: 0
// calls: t_prepare=1 t_detach=1 t_serve=1 t_request=3
// self_ms: t_prepare=50 t_serve=60 t_request=120
// total_ms: t_serve=180
#define _GNU_SOURCE
#include "spin.h"
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

void t_prepare(void)
{
    spin_ms(50);
}

int t_request(int id)
{
    spin_ms(40);
    return id * 2;
}

char t_serve(void)
{
    spin_ms(60);
    return (char)(t_request(1) + t_request(2) + t_request(3));
}

// Returns 0 in the daemon, whose only descriptor is `report` moved to standard output.
pid_t t_detach(int report)
{
    pid_t child = fork();
    if (child != 0)
        return child;
    if (setsid() < 0)
        _exit(1);
    pid_t grandchild = fork();
    if (grandchild != 0)
        _exit(grandchild < 0);
    if (chdir("/") != 0 || dup2(report, STDOUT_FILENO) < 0)
        _exit(1);
    close(STDIN_FILENO);
    closefrom(STDERR_FILENO);
    alarm(20);
    return 0;
}

int main(void)
{
    int channel[2], status;
    char answer = 0;

    t_prepare();
    if (pipe(channel) != 0)
        return 1;
    pid_t child = t_detach(channel[1]);
    if (child == 0) {
        answer = t_serve();
        return write(STDOUT_FILENO, &answer, 1) != 1;
    }
    close(channel[1]);
    if (child < 0 || waitpid(child, &status, 0) != child || status != 0)
        return 2;
    if (read(channel[0], &answer, 1) != 1 || answer != 12)
        return 3;
    // End of file arrives only once the daemon has run all of its exit code.
    return read(channel[0], &answer, 1) == 0 ? 0 : 4;
}
