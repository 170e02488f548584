/* The recording as a file: making it, growing it, and handing out its space. No descriptor stays
 * open, and the whole address range is mapped at once so that records never move. */
#ifndef TTRACE_STORE_H
#define TTRACE_STORE_H

#include "common/profile/profile.h"
#include "common/recording/recording.h"

struct store {
    struct recording_header *header; /* at the start of the mapping; NULL without a recording */
    uint32_t generation;             /* another in each forked child */
    uint64_t timeline_bytes;         /* the cap: TTRACE_BUFFER, if the address space allows it */
};

extern struct store store;

static inline void *store_at(recording_ref ref)
{
    return (char *)store.header + (size_t)ref * RECORDING_UNIT;
}

static inline recording_ref store_ref(const void *record)
{
    return (recording_ref)(((const char *)record - (char *)store.header) / RECORDING_UNIT);
}

/* Makes a finished record visible to readers. */
static inline void store_publish(recording_ref *link, const void *record)
{
    __atomic_store_n(link, store_ref(record), __ATOMIC_RELEASE);
}

/* Counts a loss that belongs to no thread. Needs no lock. */
void store_count_loss(enum profile_loss loss, uint64_t count);

/* The rest need the lock. */

/* Makes the recording if there is none yet. False, after one message, if that is impossible. */
bool store_open(void);

/* Why it is, or 0. Needs no lock. */
int store_error(void);

/* Zeroed, and aligned to 64 if the size is a multiple of that. NULL, after one message, if there is
 * no room. */
void *store_take(size_t size);

/* False while store_take() is sure to fail, so that hooks need not queue for the lock. */
bool store_has_room(void);

/* Grows the file now, because the process is about to give up the right to. */
void store_stock_up(void);

/* Stops growing the file, and removes it if the trace has replaced it. Hooks can go on running. */
void store_close(bool remove);

/* In a forked child: lets go of the parent's recording. The next store_open() makes another. */
void store_forget(void);

#endif
