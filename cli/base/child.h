/* Runs another program in the foreground. */
#ifndef TTRACE_CHILD_H
#define TTRACE_CHILD_H

#include <stdbool.h>

struct child_end {
    int status; /* as a shell has it; STATUS_ERROR, with a message, if it did not start */
    bool started;
    bool interrupted; /* someone asked us to stop meanwhile */
};

/* Searches PATH, and waits. A signal that asks us to stop goes to the program instead, so that we
 * live to report on what it recorded. */
struct child_end child_run(char *const *argv);

#endif
