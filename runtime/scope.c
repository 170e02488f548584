/* A hook reads the thread's `state`, then the clock, prepares, and commits by swapping `state` in
 * one instruction. If a signal handler made scopes in between, the swap fails and the hook starts
 * again; what follows the swap only adds to counters, which commutes with any handler. */
#include "scope.h"

#include "clock.h"
#include "message.h"
#include "os.h"
#include "position.h"
#include "timeline.h"
#include "tree.h"

#include <signal.h>

#define HOT static inline __attribute__((always_inline))
#define COLD static __attribute__((noinline, cold))
#define UNLIKELY(condition) __builtin_expect(!!(condition), 0)
#define LOAD(field) __atomic_load_n(&(field), __ATOMIC_ACQUIRE)
#define STORE(field, value) __atomic_store_n(&(field), value, __ATOMIC_RELEASE)
#define CALLERS_STACK ((uint64_t)__builtin_dwarf_cfa())
#define NO_TIME UINT64_MAX

/* Stops the compiler from also keeping what the value was made from, or what was made from it. */
#define FORGET_ORIGIN(value) __asm__ volatile("" : "+r"(value))

enum {
    MAX_DEPTH = 1 << 18,
    FEWEST_NEW_FRAMES = 4,
    MOST_NEW_FRAMES = 256,
    SAME_STACK_BYTES = 64 << 10,
    MOST_INLINED_SCOPES = 256,
};

/* What a hook needs of its profiler. */
struct view {
    char *base;
    struct ttrace_word *word;
    struct recording_thread *thread;
};

HOT void *at(struct view view, recording_ref ref)
{
    return view.base + (size_t)ref * RECORDING_UNIT;
}

/* False if the thread is not attached. Between any two loads, a signal handler may attach it, or
 * fork and so wipe it: the first and the last tell. */
HOT bool open_view(const struct profiler *profiler, struct view *view)
{
    if (UNLIKELY(!(view->thread = LOAD(profiler->gate))))
        return false;
    view->word = LOAD(profiler->word);
    view->base = LOAD(profiler->base);
    return view->base;
}

static struct view view_of(const struct profiler *profiler)
{
    return (struct view){profiler->base, profiler->word, profiler->thread};
}

HOT bool commit(struct recording_thread *thread, uint64_t state, recording_ref top)
{
    uint64_t next = (state | UINT32_MAX) + 1 + top;
#if defined(__x86_64__)
    bool swapped; /* no lock prefix: only this thread's own signal handlers compete */
    __asm__ volatile("cmpxchgq %3, %1"
                     : "=@ccz"(swapped), "+m"(thread->state), "+a"(state)
                     : "r"(next)
                     : "memory");
    return swapped;
#else
    return __atomic_compare_exchange_n(&thread->state, &state, next, false, __ATOMIC_RELEASE,
                                       __ATOMIC_RELAXED);
#endif
}

HOT void prepare(struct recording_frame *frame, recording_ref node, uint64_t token,
                 uint64_t stack_pointer, uint32_t calls)
{
    frame->children = 0;
    frame->node = frame->bill = node;
    frame->token = token;
    frame->stack_pointer = stack_pointer;
    frame->path = 0;
    frame->calls = calls;
}

/* The site goes first, so that the sampler never finds the new node with the old site. */
HOT void enter_word(struct ttrace_word *word, recording_ref node, uint32_t context)
{
    STORE(word->site, TTRACE_SITE_IDLE);
    STORE(word->context, context);
    STORE(word->node, node);
}

/* Closes the innermost scope, unless the state is no longer `state`. The word goes first, which
 * frees registers and does no harm if it has to be done again. */
HOT bool pop(struct view view, uint64_t state, uint64_t now, uint64_t ticks, uint64_t self)
{
    const struct recording_frame *frame = at(view, (recording_ref)state);
    recording_ref below = frame->below;

    STORE(view.word->node, ((struct recording_frame *)at(view, below))->bill);
    STORE(view.word->context, frame->found_context);
    STORE(view.word->site, frame->found_site);

    recording_ref bill = frame->bill;
    if (UNLIKELY(!commit(view.thread, state, below)))
        return false;
    scope_add(&((struct recording_node *)at(view, bill))->ticks, self);
    scope_add(&((struct recording_frame *)at(view, below))->children, ticks);
    view.thread->last = now;
    return true;
}

uint64_t scope_time(const struct profiler *profiler)
{
    uint64_t now = clock_now(), last = LOAD(profiler->thread->last);
    return now > last ? now : last;
}

void scope_close(struct profiler *profiler, uint64_t now)
{
    struct view view = view_of(profiler);

    for (;;) {
        uint64_t state = LOAD(view.thread->state), last = LOAD(view.thread->last);
        const struct recording_frame *frame = at(view, (recording_ref)state);
        uint64_t start = frame->start, children = frame->children;
        recording_ref bill = frame->bill;

        if (!frame->below)
            return;
        if (now < last)
            now = last;
        if (now < start + children)
            now = start + children;
        if (pop(view, state, now, now - start, now - start - children)) {
            if (now - start >= timeline_threshold)
                timeline_add(profiler, bill, start, now - start, now - start - children);
            return;
        }
    }
}

bool scope_close_above(struct profiler *profiler, recording_ref target, uint64_t now)
{
    size_t count = 0;

    for (const struct recording_frame *frame = profiler_top(profiler); store_ref(frame) != target;
         frame = store_at(frame->below), count++)
        if (!frame->below)
            return false;
    while (count--)
        scope_close(profiler, now);
    return true;
}

void scope_close_all(struct profiler *profiler, uint64_t now)
{
    scope_close_above(profiler, profiler->root_frame, now);
}

void scope_close_deeper(struct profiler *profiler, uint64_t stack_pointer)
{
    if (profiler_top(profiler)->stack_pointer >= stack_pointer)
        return;

    uint64_t now = scope_time(profiler);
    while (profiler_top(profiler)->stack_pointer < stack_pointer)
        scope_close(profiler, now);
}

static void link_frames(struct profiler *profiler, struct recording_frame *last)
{
    uint32_t count = profiler->frame_count < FEWEST_NEW_FRAMES ? FEWEST_NEW_FRAMES
                     : profiler->frame_count > MOST_NEW_FRAMES ? MOST_NEW_FRAMES
                                                               : profiler->frame_count;
    struct recording_frame *frames = profiler_take(profiler, count * sizeof *frames);
    if (!frames)
        return;

    for (uint32_t index = 0; index < count; last = &frames[index++]) {
        frames[index].below = store_ref(last);
        last->above = store_ref(&frames[index]);
    }
    profiler->frame_count += count;
    if (profiler->frame_count >= MAX_DEPTH)
        message_cap(PROFILE_LOST_SCOPES,
                    "scopes nest too deeply; the time of deeper ones stays with their callers");
}

static bool have_frame_above(struct profiler *profiler, struct recording_frame *top)
{
    struct hold hold;

    if (!top->above && profiler->frame_count < MAX_DEPTH && store_has_room() &&
        profiler_lock(profiler, &hold)) {
        if (!top->above)
            link_frames(profiler, top);
        profiler_unlock(profiler, &hold);
    }
    return top->above;
}

uint64_t scope_open(struct profiler *profiler, const struct opening *opening)
{
    struct view view = view_of(profiler);

    for (;;) {
        uint64_t state = LOAD(view.thread->state);
        struct recording_frame *top = at(view, (recording_ref)state);
        uint32_t site = opening->found ? opening->found[0] : view.word->site;
        uint32_t context = opening->found ? opening->found[1] : view.word->context;
        recording_ref ref = tree_scope_node(profiler, top->node, opening->site, context);
        struct recording_node *node = at(view, ref);

        if (!ref || !have_frame_above(profiler, top)) {
            if (ref)
                scope_add(&node->calls, opening->calls);
            profiler_count_loss(profiler, PROFILE_LOST_SCOPES);
            return 0;
        }

        struct recording_frame *frame = at(view, top->above);
        uint64_t token =
            opening->token ? opening->token : (uint64_t)opening->site << 32 | top->above;
        uint64_t now = opening->at ? *opening->at : clock_now(), last = LOAD(view.thread->last);

        prepare(frame, ref, token, opening->stack_pointer, opening->calls);
        frame->found_site = site;
        frame->found_context = context;
        frame->start = now = now > last ? now : last;
        if (!commit(view.thread, state, top->above))
            continue;
        scope_add(&node->calls, opening->calls);
        view.thread->last = now;
        if (opening->found)
            STORE(view.word->node, ref);
        else
            enter_word(view.word, ref, node->context);
        return token;
    }
}

/* Scopes share a stack pointer where they were inlined, but never this many. These were jumped out
 * of, one after the other, and would go on to fill every frame. */
static bool have_piled_up(const struct recording_frame *frame, uint64_t stack_pointer)
{
    if (frame->above)
        return false;
    for (int count = 0; count < MOST_INLINED_SCOPES; count++, frame = store_at(frame->below))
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
        stack_pointer - innermost > SAME_STACK_BYTES || OS(sigaltstack, NULL, &signal_stack) ||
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
    struct profiler *profiler = profiler_get();

    if (!profiler) {
        if (!store_error())
            store_count_loss(PROFILE_LOST_SCOPES, 1);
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
uint64_t scope_begin(uint32_t site)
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
    scope_add(&node->calls, 1);
    enter_word(view.word, ref, node->context);
    return token;
}

/* A token that is not found belongs to a scope that was closed for it, or lost in a fork. */
__attribute__((noinline)) static void end_slowly(uint64_t token, uint64_t now)
{
    struct profiler *profiler = profiler_get();
    if (!profiler)
        return;

    const struct recording_frame *frame = profiler_top(profiler);
    while (frame->below && frame->token != token)
        frame = store_at(frame->below);
    if (frame->below)
        scope_close_above(profiler, frame->below, (int64_t)now < 0 ? clock_now() : now);
}

/* The fast path: the innermost scope, too short for the timeline, while the clock runs. */
void scope_end(uint64_t token)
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

void scope_set_detail(struct profiler *profiler, uint32_t detail)
{
    struct recording_frame *frame = profiler_top(profiler);
    const struct recording_node *node = store_at(frame->node);
    if (!frame->below || !detail)
        return;

    recording_ref bill = tree_child(profiler, frame->node, RECORDING_DETAIL,
                                    TREE_DETAIL_KEY + detail, node->context, TREE_OPTIONAL);
    if (!bill) {
        profiler_count_loss(profiler, PROFILE_LOST_DETAILS);
        return;
    }
    scope_add(&((struct recording_node *)store_at(frame->bill))->calls, -(uint64_t)frame->calls);
    scope_add(&((struct recording_node *)store_at(bill))->calls, frame->calls);
    frame->path |= POSITION_OUTDATED;
    STORE(frame->bill, bill);
    STORE(profiler->word->node, bill);
}

uint32_t scope_detail_of(const struct recording_frame *frame)
{
    const struct recording_node *bill = store_at(frame->bill);
    return frame->bill == frame->node ? 0 : bill->key - TREE_DETAIL_KEY;
}
