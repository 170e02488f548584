#include "cli/base/child.h"

#include "cli/base/command.h"
#include "cli/base/message.h"
#include "common/base/array.h"

#include <errno.h>
#include <poll.h>
#include <spawn.h>
#include <string.h>
#include <sys/signalfd.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

static struct child prepare(const char *name)
{
    static const int awaited[] = {SIGCHLD, SIGHUP, SIGINT, SIGQUIT, SIGTERM};
    struct child child = {.name = name, .end.status = STATUS_ERROR, .gate = -1};
    sigset_t signals;

    signal(SIGCHLD, SIG_DFL); /* If it were ignored, there would be no status to wait for. */
    sigemptyset(&signals);
    for (size_t i = 0; i < ARRAY_COUNT(awaited); i++)
        sigaddset(&signals, awaited[i]);
    sigprocmask(SIG_BLOCK, &signals, &child.mask);
    child.signals = signalfd(-1, &signals, SFD_CLOEXEC | SFD_NONBLOCK);
    if (child.signals < 0)
        message_exit("cannot run %s: %m", name);
    return child;
}

static void note_start(struct child *child, int error)
{
    child->end.started = !error;
    if (error)
        message_warn("cannot run %s: %s", child->name, strerror(error));
}

struct child_end child_run(char *const *argv)
{
    struct child child = prepare(argv[0]);
    posix_spawnattr_t attributes;

    posix_spawnattr_init(&attributes);
    posix_spawnattr_setsigmask(&attributes, &child.mask);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK);
    note_start(&child, posix_spawnp(&child.pid, argv[0], NULL, &attributes, argv, environ));
    posix_spawnattr_destroy(&attributes);
    child.has_ended = !child.end.started;
    return child_wait(&child);
}

/* A byte through the gate releases it. It answers with errno, or by closing the gate in exec. */
__attribute__((noreturn)) static void wait_at_gate(int gate, char *const *argv)
{
    if (read(gate, &(char){0}, 1) == 1) {
        execvp(argv[0], argv);
        send(gate, &(int){errno}, sizeof(int), MSG_NOSIGNAL);
    }
    _exit(STATUS_ERROR);
}

struct child child_hold(char *const *argv)
{
    struct child child = prepare(argv[0]);
    int gate[2];

    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, gate) != 0)
        message_exit("cannot run %s: %m", child.name);
    child.pid = fork();
    if (child.pid < 0)
        message_exit("cannot run %s: %m", child.name);
    close(gate[!child.pid]);
    child.gate = gate[!!child.pid];
    if (!child.pid) {
        sigprocmask(SIG_SETMASK, &child.mask, NULL);
        wait_at_gate(child.gate, argv);
    }
    return child;
}

void child_release(struct child *child)
{
    int error = 0;

    send(child->gate, "", 1, MSG_NOSIGNAL);
    recv(child->gate, &error, sizeof error, MSG_WAITALL);
    close(child->gate);
    child->gate = -1;
    note_start(child, error);
}

bool child_check(struct child *child)
{
    struct signalfd_siginfo info;
    int status;

    while (read(child->signals, &info, sizeof info) > 0) {
        if (info.ssi_signo == SIGCHLD)
            continue;
        child->end.interrupted = true;
        /* What comes from the terminal has reached the program already. */
        if (!child->has_ended && info.ssi_code != SI_KERNEL && (pid_t)info.ssi_pid != child->pid)
            kill(child->pid, (int)info.ssi_signo);
    }
    if (child->has_ended || wait4(child->pid, &status, WNOHANG, &child->usage) == 0)
        return child->has_ended;
    if (WIFSIGNALED(status))
        message_warn("%s was ended by signal %d (%s)", child->name, WTERMSIG(status),
                     strsignal(WTERMSIG(status)));
    child->end.status = WIFSIGNALED(status) ? 128 + WTERMSIG(status) : WEXITSTATUS(status);
    return child->has_ended = true;
}

struct child_end child_wait(struct child *child)
{
    if (child->gate >= 0)
        close(child->gate);
    while (!child_check(child))
        poll(&(struct pollfd){child->signals, POLLIN, 0}, 1, -1);

    /* A signal that came just as the program ended would end us too, once it is unblocked. */
    child_check(child);
    close(child->signals);
    sigprocmask(SIG_SETMASK, &child->mask, NULL);
    return child->end;
}
