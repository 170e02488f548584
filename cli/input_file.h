/* Reads one file of any kind that a TRACE can be. Nothing here prints or exits. */
#ifndef TTRACE_INPUT_FILE_H
#define TTRACE_INPUT_FILE_H

#include "cli/input_error.h"
#include "common/profile.h"

/* Reads a trace, gzipped or not, another tool's trace or a recording into an empty profile. A path
 * that does not exist stands for its recording, if there is one. The processes of a live recording
 * are `running`. After a failure the profile is empty again, and `error` says why. */
bool input_file_read(const char *path, bool with_events, struct profile *profile,
                     struct input_error *error);

#endif
