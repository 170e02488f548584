/* Turns a recording into a profile, for the runtime and the command alike. It keeps to the same
 * limits on memory and libc as profile.h, and trusts nothing in the bytes. */
#ifndef TTRACE_RECORDING_READER_H
#define TTRACE_RECORDING_READER_H

#include "common/profile/profile.h"
#include "common/recording/recording.h"

struct recording_source {
    const void *bytes; /* aligned to 8; may be a shared mapping that is being written */
    size_t size;
    /* CLOCK_MONOTONIC, if the process still runs on this machine: its open scopes last until then.
     * With 0 they end at its last event. */
    uint64_t now_ns;
    bool with_events;
    /* For one that may grow while it is read: how many bytes can be read now. Otherwise NULL. */
    size_t (*measure)(const struct recording_source *source);
};

enum recording_status {
    RECORDING_OK,
    RECORDING_FOREIGN, /* no recording at all */
    RECORDING_NEWER,   /* of a format, *format, that this release does not know */
    RECORDING_CUT,     /* shorter than it says */
    RECORDING_DAMAGED,
    RECORDING_NO_MEMORY,
};

/* Copies the header, with zeros for the fields that it lacks, and with format 1's clock and record
 * sizes as a later format states them. */
enum recording_status recording_read_header(const void *bytes, size_t size,
                                            struct recording_header *header);

/* Adds one process to `profile`. After a failure the profile is only fit to be freed. */
enum recording_status recording_read(const struct recording_source *source, struct profile *profile,
                                     uint32_t *format);

#endif
