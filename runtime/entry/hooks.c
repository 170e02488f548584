#include "runtime/entry/hooks.h"

#include "runtime/base/clock.h"
#include "runtime/base/os/signals.h"
#include "runtime/profiler/frames.h"
#include "runtime/profiler/latency.h"
#include "runtime/profiler/scope.h"
#include "runtime/profiler/spent.h"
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
HOT bool open_view(const struct profiler *profiler, struct view *view, const struct table **nodes)
{
    if (UNLIKELY(!(view->thread = LOAD(profiler->attached))))
        return false;
    if (nodes)
        *nodes = LOAD(profiler->nodes);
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

/* What it takes to find a scope's node, and the state in which that was read. */
struct search {
    const struct table *nodes;
    uint64_t state, key;
    uint32_t context;
};

/* The order of the steps keeps this within the registers that need no saving. */
HOT uint64_t begin_at(struct view view, struct search search, recording_ref ref,
                      uint64_t stack_pointer)
{
    uint64_t state = search.state;

    FORGET_ORIGIN(state);
    const struct recording_frame *top = at(view, (recording_ref)state);
    uint64_t above = top->above;
    if (UNLIKELY(!above || top->stack_pointer < stack_pointer))
        return begin_slowly((uint32_t)search.key, stack_pointer);

    struct recording_frame *frame = (void *)(view.base + above * RECORDING_UNIT);
    uint64_t token = search.key << 32 | above;
    FORGET_ORIGIN(token);
    frame->found_site = view.word->site;
    frame->found_context = search.context;
    prepare(frame, ref, token, stack_pointer, 1);

    uint64_t now = clock_quick();
    if (UNLIKELY((int64_t)now < (int64_t)view.thread->last))
        return begin_slowly(token >> 32, stack_pointer);
    ((struct recording_frame *)at(view, (recording_ref)token))->start = view.thread->last = now;
    if (UNLIKELY(!commit(view.thread, state, (recording_ref)token)))
        return begin_slowly(token >> 32, stack_pointer);

    struct recording_node *node = at(view, ref);
    profiler_add(&node->calls, 1);
    enter_word(view.word, ref, node->context);
    return token;
}

/* False if the thread is not attached. */
HOT bool look_around(uint32_t site, struct view *view, struct search *search)
{
    if (UNLIKELY(!open_view(this_profiler, view, &search->nodes)))
        return false;
    search->state = LOAD(view->thread->state);
    search->key =
        tree_key(((struct recording_frame *)at(*view, (recording_ref)search->state))->node, site);
    FORGET_ORIGIN(search->key);
    search->context = view->word->context;
    return true;
}

/* For a node that is not in the table's first place for it. */
__attribute__((noinline)) static uint64_t begin_searching(uint32_t site, uint64_t stack_pointer)
{
    struct search search;
    struct view view;
    recording_ref ref = look_around(site, &view, &search)
                            ? table_find(search.nodes, search.key, search.context)
                            : 0;

    return ref ? begin_at(view, search, ref, stack_pointer) : begin_slowly(site, stack_pointer);
}

/* The fast path. A new thread or path, a forked child, a pause, a deeper stack than ever and an
 * interruption all go to begin_slowly(). */
uint64_t hook_begin(uint32_t site)
{
    struct search search;
    struct view view;

    if (UNLIKELY(!look_around(site, &view, &search)))
        return begin_slowly(site, CALLERS_STACK);

    const struct table_entry *entry =
        table_entry_at(search.nodes, table_hash(search.key, search.context));
    if (UNLIKELY(LOAD(entry->key) != search.key || entry->subkey != search.context))
        return begin_searching((uint32_t)search.key, CALLERS_STACK);
    return begin_at(view, search, LOAD(entry->value), CALLERS_STACK);
}

/* A token that is not found belongs to a scope that was closed for it, or lost in a fork. */
__attribute__((noinline)) static void end_slowly(uint64_t token, uint64_t now)
{
    struct profiler *profiler = threads_profiler();

    if (profiler)
        scope_end(profiler, token, (int64_t)now < 0 ? clock_now() : now);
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

    const struct recording_node *node = at(view, frame->node);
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
