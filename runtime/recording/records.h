/* The recording's space: making the file when it is first needed, and handing out room in it. */
#ifndef TTRACE_RECORDS_H
#define TTRACE_RECORDS_H

#include "common/profile/profile.h"
#include "common/recording/recording.h"

struct records {
    struct recording_header *header; /* at the start of the mapping; NULL without a recording */
    uint32_t generation;             /* another in each forked child */
    uint64_t timeline_bytes;         /* the cap: TTRACE_BUFFER, if the address space allows it */
};

extern struct records records;

static inline void *records_at(recording_ref ref)
{
    return (char *)records.header + (size_t)ref * RECORDING_UNIT;
}

static inline struct recording_node *records_node(recording_ref ref)
{
    return records_at(ref);
}

static inline recording_ref records_ref(const void *record)
{
    return (recording_ref)(((const char *)record - (char *)records.header) / RECORDING_UNIT);
}

/* Makes a finished record visible to readers. */
static inline void records_publish(recording_ref *link, const void *record)
{
    __atomic_store_n(link, records_ref(record), __ATOMIC_RELEASE);
}

/* Counts a loss that belongs to no thread. Needs no lock. */
void records_count_loss(enum profile_loss loss, uint64_t count);

/* Why there can be no recording, or 0. Needs no lock. */
int records_error(void);

/* False while records_take() is sure to fail, so that hooks need not queue for the lock. */
bool records_has_room(void);

/* Whether `size` bytes can be read at a reference that may be any number. */
bool records_contain(recording_ref ref, size_t size);

/* The rest need the lock. */

/* Makes the recording if there is none yet. False, after one message, if that is impossible. */
bool records_open(void);

/* Zeroed, and aligned to 64 if the size is a multiple of that. NULL, after one message, if there is
 * no room. */
void *records_take(size_t size);

/* Grows the file now, because the process is about to give up the right to. */
void records_stock_up(void);

/* Stops growing the file, and removes it if the trace has replaced it. Hooks can go on running. */
void records_close(bool remove);

/* In a forked child: lets go of the parent's recording. The next records_open() makes another. */
void records_forget(void);

#endif
