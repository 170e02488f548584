#include "runtime/profiler/profiler.h"

enum { ROOM_SIZE = 1024, CACHE_LINE = 64, ALIGNMENT = 16 };

static struct profiler blank;
_Thread_local struct profiler *this_profiler = &blank;
struct arena profiler_arena = {.wiped = true};

bool profiler_lock(struct profiler *profiler, struct hold *hold)
{
    if (profiler->locked)
        return true;
    if (!lock_enter(hold))
        return false;
    if (profiler->thread)
        return true;
    lock_leave(hold); /* a signal handler has forked, and this is the child */
    return false;
}

void profiler_unlock(struct profiler *profiler, const struct hold *hold)
{
    if (!profiler->locked)
        lock_leave(hold);
}

void *profiler_take(struct profiler *profiler, size_t size)
{
    ASSERT_LOCKED();
    if (size > ROOM_SIZE / 2)
        return records_take((size + CACHE_LINE - 1) / CACHE_LINE * CACHE_LINE);

    size_t left = profiler->room_left & -(size_t)(size % CACHE_LINE ? ALIGNMENT : CACHE_LINE);
    if (size > left) {
        char *room = records_take(ROOM_SIZE);
        if (!room)
            return NULL;
        profiler->room = room;
        left = ROOM_SIZE;
    }
    profiler->room_left = left - size;
    return profiler->room + ROOM_SIZE - left;
}

void profiler_begin_change(struct profiler *profiler)
{
    ASSERT_LOCKED();
    __atomic_add_fetch(&profiler->thread->changes, !profiler->changing++, __ATOMIC_SEQ_CST);
}

void profiler_end_change(struct profiler *profiler)
{
    __atomic_add_fetch(&profiler->thread->changes, !--profiler->changing, __ATOMIC_SEQ_CST);
}

void profiler_forget_all(void)
{
    profiler_arena = (struct arena){.wiped = true};
    this_profiler = &blank;
}
