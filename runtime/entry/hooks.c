#include "runtime/entry/hooks.h"

#include "runtime/base/clock.h"
#include "runtime/base/os/signals.h"
#include "runtime/profiler/frames.h"
#include "runtime/profiler/scope.h"
#include "runtime/profiler/timeline.h"
#include "runtime/profiler/tree.h"
#include "runtime/threads/threads.h"

#define COLD static __attribute__((noinline, cold))
#define CALLERS_STACK ((uint64_t)__builtin_dwarf_cfa())
#define NO_TIME UINT64_MAX

/* Stops the compiler from also keeping what the value was made from, or what was made from it. */
#define FORGET_ORIGIN(value) __asm__ volatile("" : "+r"(value))

enum { SAME_STACK_BYTES = 64 << 10, MOST_INLINED_SCOPES = 256 };

/* False if the thread is not attached. Between any two loads, a signal handler may attach it, or
 * fork and so wipe it: the first and the last tell. */
HOT bool open_view(const struct profiler *profiler, struct view *view)
{
    if (UNLIKELY(!(view->thread = LOAD(profiler->attached))))
        return false;
    view->word = LOAD(profiler->word);
    view->base = LOAD(profiler->base);
    return view->base;
}

/* Scopes share a stack pointer where they were inlined, but never this many. These were jumped out
 * of, one after the other, and would go on to fill every frame. */
static bool have_piled_up(const struct recording_frame *frame, uint64_t stack_pointer)
{
    if (frame->above)
        return false;
    for (int count = 0; count < MOST_INLINED_SCOPES; count++, frame = records_at(frame->below))
        if (frame->stack_pointer != stack_pointer)
            return false;
    return true;
}

/* A scope that opens higher up the stack than the innermost one shows that code built without the
 * plugin has jumped out of that one; unless this is another stack. */
static void close_abandoned(struct profiler *profiler, uint64_t stack_pointer)
{
    uint64_t innermost = profiler_top(profiler)->stack_pointer;
    stack_t signal_stack = {0};

    if ((innermost >= stack_pointer && !have_piled_up(profiler_top(profiler), stack_pointer)) ||
        stack_pointer - innermost > SAME_STACK_BYTES || os_signal_stack(NULL, &signal_stack) ||
        signal_stack.ss_flags & SS_ONSTACK)
        return;

    /* Sampled code may have run since the jump, and then the word is newer than the saved ones. */
    struct ttrace_word word = *profiler->word;
    scope_close_deeper(profiler, stack_pointer + 1);
    if (word.site > TTRACE_SITE_IDLE) {
        STORE(profiler->word->context, word.context);
        STORE(profiler->word->site, word.site);
    }
}

COLD uint64_t begin_slowly(uint32_t site, uint64_t stack_pointer)
{
    struct profiler *profiler = threads_profiler();

    if (!profiler) {
        if (!records_error())
            records_count_loss(PROFILE_LOST_SCOPES, 1);
        return 0;
    }
    close_abandoned(profiler, stack_pointer);
    return scope_open(profiler, &(struct opening){.site = site,
                                                  .calls = !clock_is_paused(),
                                                  .stack_pointer = stack_pointer});
}

/* The fast path. A new thread or path, a forked child, a pause, a deeper stack than ever and an
 * interruption all go to begin_slowly(). The order of the steps keeps it within the registers that
 * need no saving. */
uint64_t hook_begin(uint32_t site)
{
    struct profiler *profiler = this_profiler;
    const struct table *nodes = LOAD(profiler->nodes);
    struct view view;

    if (UNLIKELY(!nodes || !open_view(profiler, &view)))
        return begin_slowly(site, CALLERS_STACK);

    uint64_t state = LOAD(view.thread->state);
    uint64_t key = tree_key(((struct recording_frame *)at(view, (recording_ref)state))->node, site);
    FORGET_ORIGIN(key);
    site = (uint32_t)key;

    uint32_t context = view.word->context;
    recording_ref ref = table_find(nodes, key, context);
    if (UNLIKELY(!ref))
        return begin_slowly(site, CALLERS_STACK);

    FORGET_ORIGIN(state);
    const struct recording_frame *top = at(view, (recording_ref)state);
    recording_ref above = top->above;
    if (UNLIKELY(!above || top->stack_pointer < CALLERS_STACK))
        return begin_slowly(site, CALLERS_STACK);

    struct recording_frame *frame = at(view, above);
    uint64_t token = key << 32 | above;
    FORGET_ORIGIN(token);
    frame->found_site = view.word->site;
    frame->found_context = context;
    prepare(frame, ref, token, CALLERS_STACK, 1);

    uint64_t now = clock_quick();
    if (UNLIKELY((int64_t)now < (int64_t)view.thread->last))
        return begin_slowly(token >> 32, CALLERS_STACK);
    ((struct recording_frame *)at(view, (recording_ref)token))->start = view.thread->last = now;
    if (UNLIKELY(!commit(view.thread, state, (recording_ref)token)))
        return begin_slowly(token >> 32, CALLERS_STACK);

    struct recording_node *node = at(view, ref);
    profiler_add(&node->calls, 1);
    enter_word(view.word, ref, node->context);
    return token;
}

/* A token that is not found belongs to a scope that was closed for it, or lost in a fork. */
__attribute__((noinline)) static void end_slowly(uint64_t token, uint64_t now)
{
    struct profiler *profiler = threads_profiler();
    if (!profiler)
        return;

    const struct recording_frame *frame = profiler_top(profiler);
    while (frame->below && frame->token != token)
        frame = records_at(frame->below);
    if (frame->below)
        scope_close_above(profiler, frame->below, (int64_t)now < 0 ? clock_now() : now);
}

/* The fast path: the innermost scope, too short for the timeline, while the clock runs. */
void hook_end(uint64_t token)
{
    struct view view;

    if (UNLIKELY(!open_view(this_profiler, &view))) {
        end_slowly(token, NO_TIME);
        return;
    }

    uint64_t state = LOAD(view.thread->state), now = clock_quick();
    const struct recording_frame *frame = at(view, (recording_ref)state);
    uint64_t ticks = now - frame->start;
    if (UNLIKELY(frame->token != token || ticks >= timeline_threshold || ticks < frame->children)) {
        end_slowly(token, now);
        return;
    }
    if (UNLIKELY(!pop(view, state, now, ticks, ticks - frame->children)))
        end_slowly(token, NO_TIME);
}
