/* Runs another program in the foreground. A signal that asks us to stop goes to the program
 * instead, so that we live to report on what it recorded. */
#ifndef TTRACE_CHILD_H
#define TTRACE_CHILD_H

#include <signal.h>
#include <stdbool.h>
#include <sys/resource.h>

struct child_end {
    int status; /* as a shell has it; STATUS_ERROR, with a message, if it did not start */
    bool started;
    bool interrupted; /* someone asked us to stop meanwhile */
};

/* Searches PATH, and waits. */
struct child_end child_run(char *const *argv);

/* The same in steps, for one who has other work meanwhile. */
struct child {
    const char *name;
    pid_t pid;
    int signals;   /* a descriptor that is readable when child_check() has something to do */
    sigset_t mask; /* of signals, as it was before */
    bool has_ended;
    struct rusage usage; /* once it has ended; with that of the children that it waited for */
    struct child_end end;
    int gate; /* while it is held, or -1 */
};

/* Makes the process, which does not run the program until it is released. */
struct child child_hold(char *const *argv);
void child_release(struct child *child);

/* Passes on the signals that have come, and returns whether it has ended. It does not wait. */
bool child_check(struct child *child);

/* Every child ends with this. One that is still held never runs the program. */
struct child_end child_wait(struct child *child);

#endif
