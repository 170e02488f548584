// For each line "COUNT MS" that it reads, it serves that many requests of that length, and answers.
// Any signal that can be handled ends it. "fork" starts a child that serves in its place.
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <ttrace.h>
#include <unistd.h>

__attribute__((noinline)) static void serve(long ms)
{
    if (ms)
        usleep((useconds_t)ms * 1000);
    __asm__ volatile("");
}

static void on_signal(int number)
{
    _exit(number);
}

int main(void)
{
    char line[80], *rest;

    for (int number = 1; number < SIGSYS; number++)
        if (number != SIGURG && number != SIGCHLD)
            signal(number, on_signal);
    while (printf("%d\n", getpid()), fflush(stdout), fgets(line, sizeof line, stdin)) {
        if (!strcmp(line, "fork\n") && fork())
            return wait(NULL) < 0;
        for (long count = strtol(line, &rest, 10); count > 0; count--)
            serve(strtol(rest, NULL, 10));
    }
    return 0;
}
