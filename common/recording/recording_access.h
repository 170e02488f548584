/* What the parts of the recording's reader share: checked access to its records. */
#ifndef TTRACE_RECORDING_ACCESS_H
#define TTRACE_RECORDING_ACCESS_H

#include "common/recording/recording.h"
#include "common/recording/recording_reader.h"

/* For a field that the traced process may be writing. Check the copy, never the field. */
#define RECORDING_LOAD(field) __atomic_load_n(&(field), __ATOMIC_ACQUIRE)

struct recording_access {
    const char *bytes;
    size_t size;
    const struct recording_header *header;
    struct profile *profile;
    uint32_t process;
    uint64_t tick_ns;
    uint64_t now; /* where open scopes end */
    enum recording_status status;
    /* Bytes that may still be visited. It ends the walk of lists that loop or share records. */
    uint64_t budget;
    /* By index, the profile's index plus one for each text and site met so far. */
    uint32_t *texts, *sites;
    size_t text_capacity, site_capacity;
};

/* Keeps the first failure. */
void recording_fail(struct recording_access *access, enum recording_status status);

/* The record, or NULL after a failure. recording_visit() is for the steps of a list. */
const void *recording_at(struct recording_access *access, recording_ref ref, size_t size);
const void *recording_visit(struct recording_access *access, recording_ref ref, size_t size);

/* These add to the profile what is not yet in it. They give 0 after a failure. */
profile_string recording_text(struct recording_access *access, recording_ref ref);
profile_string recording_name(struct recording_access *access,
                              const char name[RECORDING_NAME_SIZE]);
uint32_t recording_site(struct recording_access *access, recording_ref ref);

void recording_access_free(struct recording_access *access);

/* The time from `start` to `end`, or 0 if the clock stepped back. */
static inline uint64_t recording_elapsed(uint64_t start, uint64_t end)
{
    return end > start ? end - start : 0;
}

/* Adds every thread, with its call tree and spans. */
void recording_read_threads(struct recording_access *access);

/* Adds the process's duration and final granularity, and if asked its events. */
void recording_read_timeline(struct recording_access *access, bool with_events);

#endif
