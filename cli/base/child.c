#include "cli/base/child.h"

#include "cli/base/message.h"
#include "cli/command.h"

#include <signal.h>
#include <spawn.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

static int spawn(pid_t *pid, char *const *argv, const sigset_t *mask)
{
    posix_spawnattr_t attributes;

    posix_spawnattr_init(&attributes);
    posix_spawnattr_setsigmask(&attributes, mask);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK);

    int error = posix_spawnp(pid, argv[0], NULL, &attributes, argv, environ);
    posix_spawnattr_destroy(&attributes);
    return error;
}

static struct child_end wait_for(pid_t pid, const char *name, const sigset_t *signals)
{
    struct child_end end = {.started = true};
    siginfo_t info;
    int status = 0;

    while (waitpid(pid, &status, WNOHANG) == 0) {
        if (sigwaitinfo(signals, &info) < 0 || info.si_signo == SIGCHLD)
            continue;
        end.interrupted = true;
        /* What comes from the terminal has reached the program already. */
        if (info.si_code != SI_KERNEL && info.si_pid != pid)
            kill(pid, info.si_signo);
    }
    if (WIFSIGNALED(status))
        message_warn("%s was ended by signal %d (%s)", name, WTERMSIG(status),
                     strsignal(WTERMSIG(status)));
    end.status = WIFSIGNALED(status) ? 128 + WTERMSIG(status) : WEXITSTATUS(status);

    /* One that came just as the program ended would end us too, once it is unblocked. */
    while (sigtimedwait(signals, &info, &(struct timespec){0}) > 0)
        end.interrupted |= info.si_signo != SIGCHLD;
    return end;
}

struct child_end child_run(char *const *argv)
{
    static const int awaited[] = {SIGCHLD, SIGHUP, SIGINT, SIGQUIT, SIGTERM};
    struct child_end end = {.status = STATUS_ERROR};
    sigset_t signals, mask;
    pid_t pid;

    signal(SIGCHLD, SIG_DFL); /* If it were ignored, there would be no status to wait for. */
    sigemptyset(&signals);
    for (size_t i = 0; i < sizeof awaited / sizeof *awaited; i++)
        sigaddset(&signals, awaited[i]);
    sigprocmask(SIG_BLOCK, &signals, &mask);

    int error = spawn(&pid, argv, &mask);
    if (error)
        message_warn("cannot run %s: %s", argv[0], strerror(error));
    else
        end = wait_for(pid, argv[0], &signals);
    sigprocmask(SIG_SETMASK, &mask, NULL);
    return end;
}
