// Expects descriptor 3 from its first open, then closes all above 2 and reuses them for a data
// file. A naive tracer holds a low descriptor, and later writes its own output into the program's
// file.
//
// exit: 0
// calls: t_warm_up=1 t_fill=2 t_step=200000 t_pause=2
// self_ms: t_warm_up=50 t_pause=160
#define _GNU_SOURCE
#include "spin.h"
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

static volatile int steps;

void t_warm_up(void)
{
    spin_ms(50);
}
void t_pause(void)
{
    spin_ms(80);
}
void t_step(void)
{
    steps++;
}

int t_fill(const char *path)
{
    closefrom(3);
    if (open(path, O_WRONLY | O_CREAT | O_TRUNC, 0600) != 3)
        return 0;
    for (int fd = 4; fd < 64; fd++)
        if (dup(3) != fd)
            return 0;
    if (write(3, "begin ", 6) != 6)
        return 0;
    for (int i = 0; i < 100000; i++)
        t_step();
    t_pause();
    return write(63, "end", 3) == 3;
}

static int is_intact(const char *path)
{
    char text[32];
    int fd = open(path, O_RDONLY);
    unlink(path);
    return fd >= 0 && read(fd, text, sizeof text) == 9 && memcmp(text, "begin end", 9) == 0;
}

int main(void)
{
    char path[40];
    int status;

    t_warm_up();
    if (open("/dev/null", O_RDONLY) != 3)
        return 1;
    snprintf(path, sizeof path, "fd_numbers.%d.data", (int)getpid());

    // A child goes first, so that its file can be checked after its exit code has run.
    pid_t child = fork();
    if (child == 0)
        exit(!t_fill(path));
    if (child < 0 || waitpid(child, &status, 0) != child)
        return 2;
    if (!is_intact(path) || status != 0)
        return 3;

    int filled = t_fill(path);
    return is_intact(path) && filled ? 0 : 4;
}
