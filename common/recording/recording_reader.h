/* Turns a recording into a profile, for the runtime and the command alike. It keeps to the same
 * limits on memory and libc as profile.h, and trusts nothing in the bytes. */
#ifndef TTRACE_RECORDING_READER_H
#define TTRACE_RECORDING_READER_H

#include "common/profile/profile.h"

/* A recording starts with these eight bytes. Its process holds an exclusive flock() on the file for
 * as long as it runs, and has it mapped, so /proc/PID/maps names it. */
#define RECORDING_MAGIC "ttrace\0R"
#define RECORDING_MAGIC_SIZE 8
#define RECORDING_SUFFIX ".recording"

struct recording_source {
    const void *bytes; /* aligned to 8; may be a shared mapping that is being written */
    size_t size;
    /* CLOCK_MONOTONIC, if the process still runs on this machine: its open scopes last until then.
     * With 0 they end at its last event. */
    uint64_t now_ns;
    bool with_events;
};

enum recording_status {
    RECORDING_OK,
    RECORDING_FOREIGN, /* no recording at all */
    RECORDING_NEWER,   /* of a format, *format, that this release does not know */
    RECORDING_CUT,     /* shorter than it says; a live one has grown, so map it again */
    RECORDING_DAMAGED,
    RECORDING_NO_MEMORY,
};

/* Adds one process to `profile`. After a failure the profile is only fit to be freed. */
enum recording_status recording_read(const struct recording_source *source, struct profile *profile,
                                     uint32_t *format);

#endif
