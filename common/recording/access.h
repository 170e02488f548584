/* What the parts of the recording's reader share: checked access to its records. */
#ifndef TTRACE_RECORDING_ACCESS_H
#define TTRACE_RECORDING_ACCESS_H

#include "common/recording/recording_reader.h"

/* For a field that the traced process may be writing. Check the copy, never the field. */
#define RECORDING_LOAD(field) __atomic_load_n(&(field), __ATOMIC_ACQUIRE)

struct recording_access {
    const struct recording_source *source;
    size_t size;
    struct recording_header header; /* as it was when the reading began */
    /* In the recording itself. Only the fields that its format has may be read. */
    const struct recording_header *live_header;
    struct profile *profile;
    uint32_t process;
    uint64_t now; /* where open scopes end */
    enum recording_status status;
    /* Bytes visited so far. A limit on them ends the walk of lists that loop or share records. */
    uint64_t visited;
    /* By index, the profile's index plus one for each text and site met so far. */
    uint32_t *texts, *sites;
    size_t text_capacity, site_capacity;
};

/* Keeps the first failure. */
void recording_fail(struct recording_access *access, enum recording_status status);

/* array_reserve(), with a failure of the reading if there is no memory. */
bool recording_reserve(struct recording_access *access, void *items, size_t *capacity, size_t count,
                       size_t size);

/* The bytes in the recording, or NULL after a failure. The second is for the steps of a list. */
const void *recording_at(struct recording_access *access, recording_ref ref, size_t size);
const void *recording_visit(struct recording_access *access, recording_ref ref, size_t size);

/* Copies a record of the size that the header states, with zeros for the fields that it lacks. */
void recording_copy(const struct recording_access *access, enum recording_record_kind kind,
                    const void *record, void *copy, size_t size);

/* RECORDING_GET(access, node, ref, &copy) visits a record and copies it. False for the reference 0,
 * and after a failure. */
#define RECORDING_GET(access, record, ref, copy)                                                   \
    recording_get(access, RECORDING_KIND(record), ref, (struct recording_##record *){copy},        \
                  sizeof(struct recording_##record))
bool recording_get(struct recording_access *access, enum recording_record_kind kind,
                   recording_ref ref, void *copy, size_t size);

/* Visits a chunk of records of that kind, and gives their count. NULL as above. */
const struct recording_chunk *recording_chunk(struct recording_access *access, recording_ref ref,
                                              enum recording_record_kind kind, size_t *count);

/* Copies one of them. */
#define RECORDING_FROM_CHUNK(access, record, chunk, index, copy)                                   \
    recording_copy(access, RECORDING_KIND(record),                                                 \
                   (const char *)(chunk)->records +                                                \
                       (index) * (access)->header.record_sizes[RECORDING_KIND(record)],            \
                   (struct recording_##record *){copy}, sizeof(struct recording_##record))

/* These add to the profile what is not yet in it. They give 0 after a failure. */
profile_string recording_text(struct recording_access *access, recording_ref ref);
profile_string recording_name(struct recording_access *access,
                              const char name[RECORDING_NAME_SIZE]);
uint32_t recording_site(struct recording_access *access, recording_ref ref);

/* When a thread's innermost scope ended, if it is an OpenMP worker's wait that is over; or `now`.
 */
uint64_t recording_innermost_end(struct recording_access *access,
                                 const struct recording_thread *thread, uint64_t now);

static inline uint64_t recording_to_ns(const struct recording_access *access, uint64_t ticks)
{
    return recording_ns(ticks, access->header.tick_ns);
}

void recording_access_free(struct recording_access *access);

#endif
