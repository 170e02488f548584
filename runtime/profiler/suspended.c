/* A call's place is in one bucket of each level. A level is made when the buckets of those before
 * it are full. A fiber that is never resumed leaves its calls behind, until another has its address
 * or needs the room. */
#include "runtime/profiler/suspended.h"

enum { LEVELS = 5, FIRST_BUCKETS = 1 << 9, GROWTH_BITS = 2, BUCKET_CALLS = 4, DEPTH_BITS = 16 };

struct call {
    uint64_t key; /* 0 if the place is free */
    uint64_t start;
};

static struct call *levels[LEVELS];

static size_t buckets_of(int level)
{
    return (size_t)FIRST_BUCKETS << GROWTH_BITS * level;
}

/* NULL if there is no such level. */
static struct call *bucket_of(int level, uint64_t key)
{
    struct call *calls = level < LEVELS ? __atomic_load_n(&levels[level], __ATOMIC_ACQUIRE) : NULL;
    uint64_t hash = (key ^ key >> 29) * 0x9e3779b97f4a7c15ULL >> 32;

    return calls ? calls + (hash & (buckets_of(level) - 1)) * BUCKET_CALLS : NULL;
}

static bool claim(struct call *call, uint64_t from, uint64_t to)
{
    return __atomic_load_n(&call->key, __ATOMIC_RELAXED) == from &&
           (from == to || __atomic_compare_exchange_n(&call->key, &from, to, false,
                                                      __ATOMIC_ACQ_REL, __ATOMIC_RELAXED));
}

/* The first of the key's places that holds `held`, and now holds the key. */
static struct call *find(uint64_t key, uint64_t held)
{
    struct call *bucket;

    for (int level = 0; (bucket = bucket_of(level, key)); level++)
        for (struct call *call = bucket; call < bucket + BUCKET_CALLS; call++)
            if (claim(call, held, key))
                return call;
    return NULL;
}

static bool add_level(struct profiler *profiler)
{
    struct hold hold;
    int level = 0;

    while (bucket_of(level, 0))
        level++;
    if (level == LEVELS || !profiler_lock(profiler, &hold))
        return false;
    if (!levels[level])
        __atomic_store_n(
            &levels[level],
            arena_take(&profiler_arena, buckets_of(level) * BUCKET_CALLS * sizeof(struct call)),
            __ATOMIC_RELEASE);
    profiler_unlock(profiler, &hold);
    return levels[level];
}

/* The oldest call is the likeliest to have been abandoned. */
static struct call *evict(uint64_t key)
{
    struct call *bucket = bucket_of(LEVELS - 1, key), *oldest = bucket;

    records_count_loss(PROFILE_LOST_LATENCIES, 1);
    for (int at = 1; bucket && at < BUCKET_CALLS; at++)
        if (bucket[at].start < oldest->start)
            oldest = &bucket[at];
    return oldest && claim(oldest, oldest->key, key) ? oldest : NULL;
}

static void put(struct profiler *profiler, uint64_t key, uint64_t start)
{
    struct call *call = find(key, key);

    if (!call && !(call = find(key, 0)) && add_level(profiler))
        call = find(key, 0);
    if (call || (call = evict(key)))
        call->start = start;
}

static bool take(uint64_t key, uint64_t *start)
{
    struct call *call = find(key, key);

    if (call)
        *start = call->start;
    return call && claim(call, key, 0);
}

static uint64_t first_key(const void *address)
{
    return (uint64_t)address << DEPTH_BITS;
}

void suspended_put(struct profiler *profiler, recording_ref base, const void *address)
{
    uint64_t key = first_key(address), unused;

    for (struct recording_frame *frame = profiler_top(profiler);
         frame->below && records_ref(frame) != base; frame = records_at(frame->below)) {
        if (frame->calls || frame->marks & FRAME_RESUMED)
            put(profiler, ++key, frame->calls ? frame->start : frame->since);
        else
            take(++key, &unused);
        frame->calls = frame->marks = 0;
    }
}

void suspended_take(struct profiler *profiler, recording_ref base, const void *address)
{
    uint64_t key = first_key(address), start;

    for (struct recording_frame *frame = profiler_top(profiler);
         frame->below && records_ref(frame) != base; frame = records_at(frame->below)) {
        if (take(++key, &start) && !frame->calls) {
            frame->since = start;
            frame->marks |= FRAME_RESUMED;
        }
    }
}

void suspended_forget_all(void)
{
    for (int level = 0; level < LEVELS; level++)
        levels[level] = NULL;
}
