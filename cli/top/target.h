/* What `ttrace top` watches: a process, a trace that is yet to be finished, or a folder of those.
 */
#ifndef TTRACE_TARGET_H
#define TTRACE_TARGET_H

#include "common/profile/profile.h"

#include <sys/types.h>

struct target {
    char *operand; /* as it was typed */
    pid_t pid;     /* 0 if the operand is a path */
    bool is_folder;
    bool with_events;  /* read the timeline and the samples' times too */
    bool alive;        /* the PID's process had not ended at the last reading, traced or not */
    const char *fault; /* why a recording could not be read, or NULL */
};

/* A number is a PID, unless there is a file of that name and no such process. Exits if there is
 * neither. */
struct target target_of(char *operand);

/* Reads those of its processes that run now into an empty profile, and returns whether there are
 * any. It looks for their recordings afresh, and so follows an exec and a folder's new processes.
 * If one cannot be read, it sets `fault`. */
bool target_read(struct target *target, struct profile *profile);

#endif
