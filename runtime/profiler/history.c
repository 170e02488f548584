#include "runtime/profiler/history.h"

#include "runtime/profiler/coarsen.h"

#include <string.h>

enum {
    PER_CHUNK = RECORDING_PER_CHUNK(sizeof(struct recording_stretch)),
    LEVELS = 48,
    /* How many chunks a thread keeps of the finest level, and of each other. */
    FINEST_CHUNKS = 128,
    LEVEL_CHUNKS = 32,
    /* Each time that the process has used this many more, those numbers fall to a quarter. */
    CHUNKS_PER_STEP = 8 << 10,
    MOST_CHUNKS = 4 * CHUNKS_PER_STEP,
    FEWEST_CHUNKS = 3, /* a thread may have these in any case */
};

static struct histories {
    uint32_t chunks_in_use;
    recording_ref spare;
} histories;

static struct recording_chunk *chunk_at(recording_ref ref)
{
    return ref ? records_at(ref) : NULL;
}

static struct recording_stretch *stretches_of(struct recording_chunk *chunk)
{
    return (struct recording_stretch *)chunk->records;
}

static struct recording_chunk *take_chunk(void)
{
    struct recording_chunk *chunk = chunk_at(histories.spare);

    if (chunk)
        histories.spare = chunk->previous;
    else if (!records_has_room() || !(chunk = records_take(sizeof *chunk)))
        return NULL;
    chunk->count = chunk->level = 0;
    histories.chunks_in_use++;
    return chunk;
}

static void give_back(struct recording_chunk *chunk)
{
    chunk->previous = histories.spare;
    histories.spare = records_ref(chunk);
    histories.chunks_in_use--;
}

static void merge_with_older(struct profiler *profiler, struct recording_chunk *newer)
{
    static struct recording_stretch both[2 * PER_CHUNK];
    struct recording_chunk *older = chunk_at(newer->previous);

    memcpy(both, older->records, older->count * sizeof *both);
    memcpy(both + older->count, newer->records, newer->count * sizeof *both);

    size_t count = coarsen(both, (size_t)older->count + newer->count, PER_CHUNK);
    profiler_begin_change(profiler);
    newer->previous = older->previous;
    memcpy(newer->records, both, count * sizeof *both);
    newer->count = (uint16_t)count;
    newer->level = (uint16_t)smaller_of(larger_of(older->level, newer->level + 1U), LEVELS - 1);
    give_back(older);
    profiler_end_change(profiler);
}

static uint32_t quota(uint32_t level)
{
    uint32_t steps = (uint32_t)smaller_of(histories.chunks_in_use / CHUNKS_PER_STEP, 4);
    return (uint32_t)larger_of((level ? LEVEL_CHUNKS : FINEST_CHUNKS) >> 2 * steps, 2);
}

/* Levels only rise along a list. Merges the two oldest chunks of the finest level that has too
 * many; or, if the process is out of chunks, the two oldest of all. */
static bool merge_two(struct profiler *profiler)
{
    struct recording_chunk *chunk = chunk_at(profiler->thread->history), *newer = NULL;

    for (uint32_t count = 1, of_level = 1; chunk; count++, of_level++) {
        struct recording_chunk *older = chunk_at(chunk->previous);

        if (!older || older->level != chunk->level) {
            if (of_level > quota(chunk->level) ||
                (!older && count >= FEWEST_CHUNKS && histories.chunks_in_use >= MOST_CHUNKS)) {
                merge_with_older(profiler, newer);
                return true;
            }
            of_level = 0;
        }
        newer = chunk;
        chunk = older;
    }
    return false;
}

static bool is_full(const struct recording_stretch *stretch)
{
    uint64_t length = stretch->end - stretch->start;
    return stretch->ticks >= length - length / 8;
}

/* One that goes on from the latest, in the same node, only makes that longer. */
static bool lengthen(struct recording_chunk *chunk, const struct recording_stretch *stretch)
{
    struct recording_stretch *latest = &stretches_of(chunk)[chunk->count - 1];
    struct recording_stretch joined = *latest;

    coarsen_join(&joined, stretch);
    if (latest->node != stretch->node || stretch->start > latest->end + stretch->ticks ||
        !is_full(&joined))
        return false;
    *latest = joined;
    return true;
}

void history_add(struct profiler *profiler, const struct recording_stretch *stretch)
{
    struct recording_chunk *chunk = chunk_at(profiler->thread->history);

    ASSERT_LOCKED();
    if (!stretch->ticks || (chunk && lengthen(chunk, stretch)))
        return;
    if (chunk && chunk->count < PER_CHUNK) {
        stretches_of(chunk)[chunk->count] = *stretch;
        __atomic_store_n(&chunk->count, chunk->count + 1, __ATOMIC_RELEASE);
        return;
    }
    /* One merge for each new chunk keeps their number, and a second lowers it. */
    if (merge_two(profiler))
        merge_two(profiler);
    if ((chunk = take_chunk())) {
        stretches_of(chunk)[chunk->count++] = *stretch;
        chunk->previous = profiler->thread->history;
        records_publish(&profiler->thread->history, chunk);
    }
}

void history_move(struct profiler *from, struct profiler *to,
                  recording_ref (*counterpart)(recording_ref node))
{
    struct recording_chunk *chunk;
    recording_ref oldest = 0;

    ASSERT(from->changing);
    while ((chunk = chunk_at(from->thread->history))) {
        from->thread->history = chunk->previous;
        chunk->previous = oldest;
        oldest = records_ref(chunk);
    }
    while ((chunk = chunk_at(oldest))) {
        for (size_t at = 0; at < chunk->count; at++) {
            struct recording_stretch stretch = stretches_of(chunk)[at];

            if ((stretch.node = counterpart(stretch.node)))
                history_add(to, &stretch);
        }
        oldest = chunk->previous;
        give_back(chunk);
    }
}

bool history_has_room(void)
{
    return histories.chunks_in_use < CHUNKS_PER_STEP;
}

void history_forget_all(void)
{
    histories = (struct histories){0};
}
