/* Reads a whole recording: its process, and then its threads and its timeline. */
#include "common/base/memory.h"
#include "common/recording/read_latency.h"
#include "common/recording/read_threads.h"
#include "common/recording/read_timeline.h"
#include "common/recording/recording_clock.h"

_Static_assert((int)PROFILE_LOSS_KINDS <= (int)RECORDING_LOSS_KINDS, "a loss has no counter");

/* The last moment at which a process that has died is known to have run. */
static uint64_t last_sign_of_life(struct recording_access *access)
{
    const struct recording_header *header = &access->header;
    uint64_t last = header->heartbeat;
    struct recording_thread thread;

    if (recording_is_paused(header->clock_origin, header->clock_state))
        last = larger_of(last, recording_time(header->clock_origin, header->clock_state, 0));
    for (recording_ref ref = header->threads; RECORDING_GET(access, thread, ref, &thread);
         ref = thread.previous)
        last = larger_of(last, thread.last);
    return last;
}

static uint32_t add_process(struct recording_access *access, bool running)
{
    const struct recording_header *header = &access->header;
    struct profile_process process = {
        .id = header->id,
        .pid = header->pid,
        .rank = header->rank < 0 ? -1 : header->rank,
        .start_unix_ns = header->start_unix_ns,
        .granularity_ns = header->granularity_ns,
        .scope_cost_ps = header->scope_cost_ps,
        .blind_spots = header->blind_spots,
        .has_latencies = header->record_sizes[RECORDING_KIND(latency)],
        .was_paused = header->clock_state != header->clock_origin,
        .complete = header->finished,
        .running = running,
    };

    process.name = recording_name(access, header->name);
    process.host = recording_name(access, header->host);
    for (int kind = 0; kind < PROFILE_LOSS_KINDS; kind++)
        process.lost[kind] = header->lost[kind];
    return profile_add_process(access->profile, &process);
}

static void add_rules(struct recording_access *access)
{
    struct recording_rule rule;

    for (recording_ref ref = access->header.rules; RECORDING_GET(access, rule, ref, &rule);
         ref = rule.previous)
        profile_add_rule(access->profile,
                         &(struct profile_rule){access->process, recording_text(access, rule.name),
                                                rule.matched != 0});
}

static void read_all(struct recording_access *access)
{
    const struct recording_header *header = &access->header;
    uint64_t now_ns = header->finished ? 0 : access->source->now_ns;
    struct wall_clock clock;

    access->now = now_ns ? recording_time(header->clock_origin, header->clock_state,
                                          recording_reading(header, now_ns))
                         : last_sign_of_life(access);
    access->process = add_process(access, now_ns != 0);
    wall_clock_read(&clock, access);
    add_rules(access);
    if (!access->profile->failed)
        recording_read_threads(access, &clock);
    if (!access->profile->failed)
        recording_read_timeline(access, &clock);
    if (!access->profile->failed)
        recording_read_latencies(access, &clock);
    wall_clock_free(&clock);
}

enum recording_status recording_read(const struct recording_source *source, struct profile *profile,
                                     uint32_t *format)
{
    /* exit() may be called on a small stack, such as a signal handler's. */
    struct recording_access *access = memory_resize(NULL, 0, sizeof *access);
    if (!access)
        return RECORDING_NO_MEMORY;

    access->source = source;
    access->live_header = source->bytes;
    access->profile = profile;
    access->status = recording_read_header(source->bytes, source->size, &access->header);
    access->size = source->measure ? source->measure(source) : source->size;
    *format = access->header.format;
    if (access->size < access->header.size)
        recording_fail(access, RECORDING_CUT);
    if (access->status == RECORDING_OK)
        read_all(access);

    enum recording_status status = profile->failed ? RECORDING_NO_MEMORY : access->status;
    recording_access_free(access);
    memory_resize(access, sizeof *access, 0);
    return status;
}
