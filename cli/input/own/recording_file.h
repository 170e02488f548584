/* Reads a recording from its file, while its process runs or after it has died. */
#ifndef TTRACE_RECORDING_FILE_H
#define TTRACE_RECORDING_FILE_H

#include "cli/input/base/input_error.h"
#include "common/profile/profile.h"

/* Whether the file starts like a recording. It does not move the file's position. */
bool is_recording(int descriptor);

/* Fills an empty profile. After a failure the profile is only fit to be freed. */
bool recording_file_read(int descriptor, bool with_events, struct profile *profile,
                         struct input_error *error);

#endif
