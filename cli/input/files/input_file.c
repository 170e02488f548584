#include "cli/input/files/input_file.h"

#include "cli/base/allocate.h"
#include "cli/base/walk.h"
#include "cli/input/files/trace_reader.h"
#include "cli/input/own/recording_file.h"
#include "cli/input/perf/perf_file.h"
#include "common/recording/recording_reader.h"
#include "common/trace/trace_format.h"

#include <errno.h>
#include <fcntl.h>
#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static int open_trace(const char *path)
{
    int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    if (descriptor >= 0 || errno != ENOENT)
        return descriptor;

    char *recording = allocate_printf("%s" RECORDING_SUFFIX, path);
    descriptor = open(recording, O_RDONLY | O_CLOEXEC);
    free(recording);
    /* The process may have just finished its trace, and removed the recording. */
    return descriptor >= 0 || errno != ENOENT ? descriptor : open(path, O_RDONLY | O_CLOEXEC);
}

static bool read_file(const char *path, enum read_extent extent, struct profile *profile,
                      struct input_error *error)
{
    int descriptor = open_trace(path);
    if (descriptor < 0)
        return input_fail(error, errno == ENOENT ? INPUT_MISSING : INPUT_UNUSABLE, "%s",
                          strerror(errno));

    bool read;
    if (is_recording(descriptor)) {
        read = recording_file_read(descriptor, extent == READ_TIMELINE, profile, error);
        close(descriptor);
    } else if (is_perf_file(descriptor)) {
        read = extent == READ_IDENTITY || perf_file_read(descriptor, profile, error);
        close(descriptor);
    } else {
        read = trace_read(descriptor, basename(path), extent, profile, error);
    }
    if (!read)
        profile_free(profile);
    return read;
}

bool input_file_read(const char *path, bool with_events, struct profile *profile,
                     struct input_error *error)
{
    return read_file(path, with_events ? READ_TIMELINE : READ_PROFILE, profile, error);
}

bool input_file_identify(const char *path, struct profile *profile, struct input_error *error)
{
    return read_file(path, READ_IDENTITY, profile, error);
}

bool input_file_is_trace(const char *path)
{
    struct profile profile = {0};
    struct input_error error;

    if (!is_regular_file(path))
        return false;

    bool read = input_file_identify(path, &profile, &error);
    profile_free(&profile);
    return read || error.fault == INPUT_UNUSABLE;
}

static bool has_merged_start(const char *path)
{
    char start[sizeof TRACE_MERGED_START - 1];
    int descriptor = open(path, O_RDONLY | O_CLOEXEC);

    if (descriptor < 0)
        return false;

    bool is_whole = read(descriptor, start, sizeof start) == sizeof start;
    close(descriptor);
    return is_whole && !memcmp(start, TRACE_MERGED_START, sizeof start);
}

/* The processes tell too, where the file has been gzipped or saved anew. */
bool input_file_is_merged(const char *path, const struct profile *identity)
{
    if (identity->process_count != 1)
        return identity->process_count > 1;
    return !identity->processes[0].id || has_merged_start(path);
}

bool input_file_names_recording(const char *path)
{
    return fnmatch("*" RECORDING_SUFFIX, path, 0) == 0;
}
