/* Reads one file of any kind that a TRACE can be. It exits only if memory runs out. */
#ifndef TTRACE_INPUT_FILE_H
#define TTRACE_INPUT_FILE_H

#include "cli/input/base/input_error.h"
#include "common/profile/profile.h"

/* Reads a trace, gzipped or not, another tool's trace or a recording into an empty profile. A path
 * that does not exist stands for its recording, if there is one. The processes of a live recording
 * are `running`. After a failure the profile is empty again, and `error` says why. */
bool input_file_read(const char *path, bool with_events, struct profile *profile,
                     struct input_error *error);

/* Whether the file is a trace or a recording, as far as its start tells. If it is one of ttrace's,
 * the empty profile gets its processes, with no names, and perhaps more. Fails with INPUT_FOREIGN
 * if it is neither. */
bool input_file_identify(const char *path, struct profile *profile, struct input_error *error);

/* Whether it is a regular file with a trace or a recording, be that a damaged one. */
bool input_file_is_trace(const char *path);

/* Whether `ttrace merge` wrote the file, of which input_file_identify() gave `identity`. */
bool input_file_is_merged(const char *path, const struct profile *identity);

/* Whether the path ends as a recording's does. */
bool input_file_names_recording(const char *path);

#endif
