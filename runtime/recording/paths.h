/* Chooses this image's file names, as TTRACE_OUTPUT asks, so that no process takes another's. */
#ifndef TTRACE_PATHS_H
#define TTRACE_PATHS_H

#include <limits.h>

/* Absolute, so that they outlast a chdir(). */
struct paths {
    char trace[PATH_MAX], recording[PATH_MAX];
};

extern struct paths paths;

/* Notes the working folder. Once, at the runtime's start. */
void paths_set_up(void);

/* Fills in the paths and creates the recording, empty and locked. Returns its descriptor, or a
 * negative errno value. Needs the lock. */
int paths_claim(void);

/* Removes what an earlier run left under the trace's name, once the recording stands in for it. */
void paths_remove_earlier_trace(void);

/* Whether a trace may take this name: 0, or an errno value. Renaming over a device, or over a link
 * such as /dev/stdout, would destroy it. */
int paths_check(const char *path);

#endif
