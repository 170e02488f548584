#include "calls.h"

#include "image.h"
#include "position.h"
#include "sampler.h"
#include "scope.h"

#include <string.h>

enum { FARTHEST_JUMP = 1 << 30, MOST_THREADS_TO_RENAME = 64 };

struct place {
    uint32_t path;
    recording_ref frame; /* serves a jump up the same stack where there was no room for a path */
    uint32_t site, context;
};

_Static_assert(sizeof(struct place) == sizeof(struct ttrace_position), "a place must fit");

static struct profiler *attached_profiler(void)
{
    return this_profiler->gate ? this_profiler : NULL;
}

uint32_t calls_current_path(void)
{
    if (this_profiler->gate)
        return position_path(this_profiler);
    return this_profiler->inherited ? this_profiler->inherited : POSITION_NO_SCOPE;
}

static void save(struct ttrace_position *position)
{
    const struct ttrace_word *word = profiler_word();
    struct place place = {calls_current_path(), 0, word->site, word->context};

    if (this_profiler->gate)
        place.frame = store_ref(profiler_top(this_profiler));
    memcpy(position, &place, sizeof place);
}

static void set_word(uint32_t site, uint32_t context)
{
    struct ttrace_word *word = profiler_word();

    __atomic_store_n(&word->site, TTRACE_SITE_IDLE, __ATOMIC_RELEASE);
    __atomic_store_n(&word->context, context, __ATOMIC_RELEASE);
    __atomic_store_n(&word->site, site, __ATOMIC_RELEASE);
}

static void go_idle(uint32_t context)
{
    if (profiler_word()->site != TTRACE_SITE_NEW_THREAD)
        set_word(TTRACE_SITE_IDLE, context);
}

/* Whether a thread that is not attached has to be, to go on from this place. */
static bool needs_profiler(const struct place *place)
{
    if (this_profiler->serial)
        return place->path != calls_current_path();
    return place->path != POSITION_NO_SCOPE || place->site != TTRACE_SITE_NEW_THREAD;
}

static void restore(const struct ttrace_position *position)
{
    struct place place;

    memcpy(&place, position, sizeof place);
    if (!place.path && !place.frame)
        return; /* the runtime was loaded after `before` was skipped */

    struct profiler *profiler = attached_profiler();
    if (!profiler && needs_profiler(&place))
        profiler = profiler_get();
    if (profiler && !place.path)
        scope_close_above(profiler, place.frame, scope_time(profiler));
    else if (profiler && profiler_top(profiler)->path != place.path)
        position_reopen(profiler, place.path, scope_time(profiler));
    set_word(place.site, place.context);
}

static void suspend(struct ttrace_position *position)
{
    struct profiler *profiler = calls_current_path() != POSITION_NO_SCOPE ? profiler_get() : NULL;

    save(position);
    if (profiler && !position_path(profiler))
        profiler_count_loss(profiler, PROFILE_LOST_SCOPES);
    if (profiler)
        scope_close_all(profiler, scope_time(profiler));
    go_idle(0);
}

/* The stack pointer that longjmp() will restore, or 0. glibc keeps it scrambled. */
static uint64_t jump_target(const void *jump_buffer)
{
#if defined(__x86_64__) && defined(__GLIBC__)
    enum { SAVED_STACK_POINTER = 6, POINTER_GUARD = 6, ROTATION = 17 };
    uint64_t saved = jump_buffer ? ((const uint64_t *)jump_buffer)[SAVED_STACK_POINTER] : 0;
    uint64_t guard = ((const uint64_t *)__builtin_thread_pointer())[POINTER_GUARD];

    return (saved >> ROTATION | saved << (64 - ROTATION)) ^ guard;
#else
    (void)jump_buffer;
    return 0;
#endif
}

/* The landing may be in code without hooks, so the scopes that the jump leaves are closed now. */
static void jump(const void *jump_buffer)
{
    struct profiler *profiler = attached_profiler();
    uint64_t target = jump_target(jump_buffer);
    uint32_t context = 0;

    if (profiler) {
        if (target - profiler_top(profiler)->stack_pointer < FARTHEST_JUMP)
            scope_close_deeper(profiler, target);
        context = ((struct recording_node *)store_at(profiler_top(profiler)->node))->context;
    }
    go_idle(context);
}

/* C code has no clean-ups, so an exception passes through it unseen. */
static void caught(uint64_t stack_pointer)
{
    struct profiler *profiler = attached_profiler();

    if (profiler && stack_pointer - profiler_top(profiler)->stack_pointer < FARTHEST_JUMP)
        scope_close_deeper(profiler, stack_pointer);
}

/* Names are read again at the end, so this is only for a process that dies, or is watched. */
static void refresh_names(void)
{
    struct hold hold;
    size_t count;

    if (!lock_enter(&hold))
        return;
    struct profiler *const *live = profiler_live(&count);
    for (size_t at = 0; at < count; at++)
        if (count <= MOST_THREADS_TO_RENAME || live[at] == this_profiler)
            profiler_refresh_name(live[at]);
    lock_leave(&hold);
}

static void prepare_for_new_identity(void)
{
    struct hold hold;

    if (lock_enter(&hold)) {
        store_stock_up();
        lock_leave(&hold);
    }
    sampler_hold();
}

/* Where the kernel does not wipe a child's profilers, it would go on in its parent's recording. */
static void notice_child(void)
{
    struct hold hold;

    if (lock_notices_forks() || image_is_ours())
        return;
    lock_note_fork();
    if (lock_enter(&hold))
        lock_leave(&hold);
}

void calls_before(uint32_t call, struct ttrace_position *position)
{
    switch (call) {
    case TTRACE_CALL_SETJMP:
        save(position);
        break;
    case TTRACE_CALL_JUMP:
        jump(position);
        break;
    case TTRACE_CALL_SWITCH:
        suspend(position);
        break;
    case TTRACE_CALL_CLONE:
        save(position);
        set_word(TTRACE_SITE_NEW_THREAD, 0); /* sends the child's sampled code to `adopt` */
        break;
    case TTRACE_CALL_IDENTITY:
        if (image_is_ours())
            prepare_for_new_identity();
        break;
    default:
        break;
    }
}

void calls_after(uint32_t call, struct ttrace_position *position)
{
    switch (call) {
    case TTRACE_CALL_SETJMP:
    case TTRACE_CALL_SWITCH:
        restore(position);
        break;
    case TTRACE_CALL_CLONE:
        notice_child();
        restore(position);
        break;
    case TTRACE_CALL_CATCH:
        caught((uint64_t)__builtin_dwarf_cfa());
        break;
    case TTRACE_CALL_IDENTITY:
        if (image_is_ours())
            sampler_release();
        break;
    case TTRACE_CALL_RENAME:
        refresh_names();
        break;
    default:
        break;
    }
}
