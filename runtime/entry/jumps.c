#include "runtime/entry/jumps.h"

#include "runtime/entry/jump_buffer.h"
#include "runtime/profiler/saved_stack.h"
#include "runtime/profiler/scope.h"
#include "runtime/profiler/suspended.h"
#include "runtime/profiler/word.h"
#include "runtime/threads/threads.h"

#include <string.h>

enum { FARTHEST_JUMP = 1 << 30 };

/* What a position holds. It is in the program's memory, so no field of it is trusted. */
struct saved_point {
    uint32_t stack;
    recording_ref frame; /* serves a jump up the same stack where there was no room to save it */
    uint32_t site, context;
};

_Static_assert(sizeof(struct saved_point) == sizeof(struct ttrace_position), "a point must fit");

static struct profiler *attached_profiler(void)
{
    return this_profiler->attached ? this_profiler : NULL;
}

uint32_t jumps_open_scopes(void)
{
    if (this_profiler->attached)
        return saved_stack_of(this_profiler);
    return this_profiler->inherited ? this_profiler->inherited : SAVED_STACK_EMPTY;
}

void jumps_save(struct ttrace_position *position)
{
    const struct ttrace_word *word = word_of_this_thread();
    struct saved_point point = {jumps_open_scopes(), 0, word->site, word->context};

    if (this_profiler->attached)
        point.frame = records_ref(profiler_top(this_profiler));
    memcpy(position, &point, sizeof point);
}

static void go_idle(uint32_t context)
{
    if (word_of_this_thread()->site != TTRACE_SITE_NEW_THREAD)
        word_set(word_of_this_thread(), TTRACE_SITE_IDLE, context);
}

/* Whether a thread that is not attached has to be, to go on from this point. */
static bool needs_profiler(const struct saved_point *point)
{
    if (this_profiler->owner)
        return point->stack != jumps_open_scopes();
    return point->stack != SAVED_STACK_EMPTY || point->site != TTRACE_SITE_NEW_THREAD;
}

void jumps_restore(const struct ttrace_position *position)
{
    struct saved_point point;

    memcpy(&point, position, sizeof point);
    /* With neither, the runtime was loaded after `before` was skipped. */
    if (point.stack ? !saved_stack_exists(point.stack) : !point.frame)
        return;

    struct profiler *profiler = attached_profiler();
    if (!profiler && needs_profiler(&point))
        profiler = threads_profiler();
    if (profiler && !point.stack)
        scope_close_above(profiler, point.frame, scope_time(profiler));
    else if (profiler && profiler_top(profiler)->saved_stack != point.stack)
        saved_stack_reopen(profiler, point.stack, scope_time(profiler));
    word_set(word_of_this_thread(), point.site, point.context);
}

void jumps_suspend(struct ttrace_position *position)
{
    struct profiler *profiler =
        jumps_open_scopes() != SAVED_STACK_EMPTY ? threads_profiler() : NULL;

    if (profiler)
        scope_end_team_wait(profiler);
    jumps_save(position);
    if (profiler && !saved_stack_of(profiler))
        profiler_count_loss(profiler, PROFILE_LOST_SCOPES);
    if (profiler) {
        suspended_put(profiler, profiler->root_frame, position);
        scope_close_all(profiler, scope_time(profiler));
    }
    go_idle(0);
}

void jumps_resume(const struct ttrace_position *position)
{
    jumps_restore(position);
    if (this_profiler->attached)
        suspended_take(this_profiler, this_profiler->root_frame, position);
}

/* The landing may be in code without hooks, so the scopes that the jump leaves are closed now. */
void jumps_leave(const void *jump_buffer)
{
    struct profiler *profiler = attached_profiler();
    uint64_t target = jump_buffer ? jump_buffer_stack_pointer(jump_buffer) : 0;
    uint32_t context = 0;

    if (profiler) {
        if (target - profiler_top(profiler)->stack_pointer < FARTHEST_JUMP)
            scope_close_deeper(profiler, target);
        context = ((struct recording_node *)records_at(profiler_top(profiler)->node))->context;
    }
    go_idle(context);
}

/* C code has no clean-ups, so an exception passes through it unseen. */
void jumps_catch(uint64_t stack_pointer)
{
    struct profiler *profiler = attached_profiler();

    if (profiler && stack_pointer - profiler_top(profiler)->stack_pointer < FARTHEST_JUMP)
        scope_close_deeper(profiler, stack_pointer);
}

void jumps_before_clone(struct ttrace_position *position)
{
    jumps_save(position);
    word_set(word_of_this_thread(), TTRACE_SITE_NEW_THREAD,
             0); /* sends the child's sampled code to `adopt` */
}
