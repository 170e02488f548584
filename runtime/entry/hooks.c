#include "runtime/entry/hooks.h"

#include "runtime/base/clock.h"
#include "runtime/base/os/signals.h"
#include "runtime/profiler/frames.h"
#include "runtime/profiler/latency.h"
#include "runtime/profiler/scope.h"
#include "runtime/profiler/spent.h"
#include "runtime/profiler/tree.h"
#include "runtime/threads/threads.h"

#define CALLERS_STACK ((uint64_t)__builtin_dwarf_cfa())
#define NO_TIME UINT64_MAX

/* Stops the compiler from also keeping what the value was made from, or what was made from it. */
#define FORGET_ORIGIN(value) __asm__ volatile("" : "+r"(value))

enum { SAME_STACK_BYTES = 64 << 10, MOST_INLINED_SCOPES = 256 };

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

HOT uint64_t begin_at(struct view view, const struct table *nodes, uint64_t state, uint64_t now,
                      uint32_t site, uint64_t stack_pointer, uint16_t calls)
{
    const struct recording_frame *top = at(view, (recording_ref)state);
    uint64_t key = tree_key(top->node, site), token;

    FORGET_ORIGIN(key);
    if (UNLIKELY(
            top->stack_pointer < stack_pointer ||
            !push(view, nodes, state,
                  &(struct push){
                      .key = key, .start = now, .stack_pointer = stack_pointer, .calls = calls},
                  &token)))
        return begin_slowly((uint32_t)key, stack_pointer);
    return token;
}

/* Where clock_quick() does not serve. A server may stay paused for weeks, so this is no cold path.
 */
__attribute__((noinline)) static uint64_t begin_by_clock(uint32_t site, uint64_t stack_pointer)
{
    const struct table *nodes;
    struct view view;

    if (UNLIKELY(!open_view(this_profiler, &view, &nodes)))
        return begin_slowly(site, stack_pointer);

    uint64_t state = LOAD(view.thread->state), now = clock_now_slowly();
    return begin_at(view, nodes, state, larger_of(now, view.thread->last), site, stack_pointer,
                    !clock_is_paused());
}

/* The fast path. A new thread or path, a forked child, a deeper stack than ever and an interruption
 * all go to begin_slowly(). On Intel's processors a read of the clock waits for most of what comes
 * before it, so it comes early. */
uint64_t hook_begin(uint32_t site)
{
    const struct table *nodes;
    struct view view;

    if (UNLIKELY(!open_view(this_profiler, &view, &nodes)))
        return begin_slowly(site, CALLERS_STACK);

    uint64_t state = LOAD(view.thread->state), now = clock_quick();
    if (UNLIKELY((int64_t)now < (int64_t)view.thread->last))
        return begin_by_clock(site, CALLERS_STACK);
    return begin_at(view, nodes, state, now, site, CALLERS_STACK, 1);
}

/* A token that is not found belongs to a scope that was closed for it, or lost in a fork. */
__attribute__((noinline)) static void end_slowly(uint64_t token, uint64_t now)
{
    struct profiler *profiler = threads_profiler();

    if (profiler)
        scope_end(profiler, token, (int64_t)now < 0 ? clock_now_slowly() : now);
}

/* A signal handler has come between the count of a call and its end. */
COLD void end_counted(uint64_t token)
{
    struct recording_frame *frame = scope_find(this_profiler, token);

    if (frame)
        frame->calls = 0;
    end_slowly(token, NO_TIME);
}

/* One load and one comparison, where the compiler would make two of each. */
HOT bool is_plain_call(const struct recording_frame *frame)
{
    uint32_t calls_and_marks;

    __builtin_memcpy(&calls_and_marks, &frame->calls, sizeof calls_and_marks);
    return calls_and_marks == 1;
}

/* The fast path: the innermost scope, within one step of a clock that runs, and of a usual length.
 */
void hook_end(uint64_t token)
{
    struct view view;

    if (UNLIKELY(!open_view(this_profiler, &view, NULL))) {
        end_slowly(token, NO_TIME);
        return;
    }

    uint64_t state = LOAD(view.thread->state), now = clock_quick();
    const struct recording_frame *frame = at(view, (recording_ref)state);
    uint64_t start = frame->start, ticks = now - start, self;
    if (UNLIKELY(frame->token != token || (now ^ start) >= spent_step ||
                 __builtin_sub_overflow(ticks, frame->children, &self) || !is_plain_call(frame))) {
        end_slowly(token, now);
        return;
    }

    struct recording_node *node = at(view, frame->node);
    bool is_recursion = frame->node == ((struct recording_frame *)at(view, frame->below))->node;
    uint64_t *count = is_recursion ? NULL : latency_quick_count(view, node, ticks);
    if (LIKELY(count)) {
        profiler_add(count, 1);
        if (UNLIKELY(!pop(view, state, now, ticks, self)))
            end_counted(token);
    } else if ((!is_recursion && !node->has_no_latency) || (int64_t)ticks < 0) {
        end_slowly(token, now);
    } else if (UNLIKELY(!pop(view, state, now, ticks, self))) {
        end_slowly(token, NO_TIME);
    }
}
