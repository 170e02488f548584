#include "common/recording/recording_access.h"

#include "common/base/counter.h"

#include <string.h>

_Static_assert((int)PROFILE_LOSS_KINDS <= (int)RECORDING_LOSS_KINDS, "a loss has no counter");

static enum recording_status check_header(const struct recording_source *source, uint32_t *format)
{
    const struct recording_header *header = source->bytes;

    if (source->size < RECORDING_MAGIC_SIZE ||
        memcmp(source->bytes, RECORDING_MAGIC, RECORDING_MAGIC_SIZE) != 0)
        return RECORDING_FOREIGN;
    if (source->size < offsetof(struct recording_header, size))
        return RECORDING_CUT;
    *format = header->format;
    if (*format > RECORDING_FORMAT)
        return RECORDING_NEWER;
    if (source->size < sizeof *header || source->size < RECORDING_LOAD(header->size))
        return RECORDING_CUT;
    if (*format != RECORDING_FORMAT || header->header_size != sizeof *header || !header->tick_ns)
        return RECORDING_DAMAGED;
    return RECORDING_OK;
}

static uint64_t live_time(const struct recording_header *header, uint64_t now_ns)
{
    uint64_t reading = header->clock == RECORDING_COUNTER ? counter_read() : now_ns;

    if (RECORDING_LOAD(header->paused))
        return RECORDING_LOAD(header->paused_at);
    return recording_elapsed(RECORDING_LOAD(header->clock_offset), reading);
}

/* The last moment at which a process that has died is known to have run. */
static uint64_t last_sign_of_life(struct recording_access *access)
{
    const struct recording_header *header = access->header;
    uint64_t last = header->heartbeat > header->paused_at ? header->heartbeat : header->paused_at;
    const struct recording_thread *thread;

    for (recording_ref ref = RECORDING_LOAD(header->threads);
         ref && (thread = recording_visit(access, ref, sizeof *thread)); ref = thread->previous)
        if (thread->last > last)
            last = thread->last;
    return last;
}

static uint32_t add_process(struct recording_access *access, bool running)
{
    const struct recording_header *header = access->header;
    struct profile_process process = {
        .id = header->id,
        .pid = header->pid,
        .rank = header->rank < 0 ? -1 : header->rank,
        .start_unix_ns = header->start_unix_ns,
        .granularity_ns = header->granularity_ns,
        .scope_cost_ps = RECORDING_LOAD(header->scope_cost_ps),
        .running = running,
    };

    process.name = recording_name(access, header->name);
    process.host = recording_name(access, header->host);
    for (int kind = 0; kind < PROFILE_LOSS_KINDS; kind++)
        process.lost[kind] = RECORDING_LOAD(header->lost[kind]);
    return profile_add_process(access->profile, &process);
}

enum recording_status recording_read(const struct recording_source *source, struct profile *profile,
                                     uint32_t *format)
{
    enum recording_status status = check_header(source, format);
    if (status != RECORDING_OK)
        return status;

    struct recording_access access = {
        .bytes = source->bytes,
        .size = source->size,
        .header = source->bytes,
        .profile = profile,
        /* Threads and frames are walked twice, and a live timeline may move under the reader. */
        .budget = 4 * (uint64_t)source->size,
    };
    access.tick_ns = RECORDING_LOAD(access.header->tick_ns);
    access.now =
        source->now_ns ? live_time(access.header, source->now_ns) : last_sign_of_life(&access);
    access.process = add_process(&access, source->now_ns != 0);
    if (!profile->failed)
        recording_read_threads(&access);
    if (!profile->failed)
        recording_read_timeline(&access, source->with_events);
    recording_access_free(&access);
    return profile->failed ? RECORDING_NO_MEMORY : access.status;
}
