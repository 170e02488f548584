/* The steps that open and close a scope, which the hooks and their slow paths share.
 *
 * A hook reads the thread's `state`, then the clock, prepares, and commits by swapping `state` in
 * one instruction. If a signal handler made scopes in between, the swap fails and the hook starts
 * again; what follows the swap only adds to counters, which commutes with any handler. */
#ifndef TTRACE_FRAMES_H
#define TTRACE_FRAMES_H

#include "runtime/profiler/profiler.h"

#define HOT static inline __attribute__((always_inline))
#define COLD static __attribute__((noinline, cold))
#define LIKELY(condition) __builtin_expect(!!(condition), 1)
#define UNLIKELY(condition) __builtin_expect(!!(condition), 0)
#define LOAD(field) __atomic_load_n(&(field), __ATOMIC_ACQUIRE)
#define STORE(field, value) __atomic_store_n(&(field), value, __ATOMIC_RELEASE)

/* What a hook needs of its profiler. */
struct view {
    char *base;
    struct ttrace_word *word;
    struct recording_thread *thread;
};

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

/* A word's site and context, at once. */
typedef uint64_t __attribute__((may_alias)) word_pair;

HOT void *at(struct view view, recording_ref ref)
{
    return view.base + (size_t)ref * RECORDING_UNIT;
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

HOT void prepare(struct recording_frame *frame, uint64_t start, uint64_t token,
                 uint64_t stack_pointer, uint16_t calls)
{
    frame->start = start;
    frame->children = 0;
    frame->token = token;
    frame->stack_pointer = stack_pointer;
    frame->saved_stack = 0;
    frame->calls = calls;
    frame->marks = 0;
}

/* The site goes first, so that the sampler never finds the new node with the old site. */
HOT void enter_word(struct ttrace_word *word, recording_ref node, uint32_t context)
{
    STORE(word->site, TTRACE_SITE_IDLE);
    STORE(word->context, context);
    STORE(word->node, node);
}

struct push {
    uint64_t key;            /* in the table of nodes, */
    const uint32_t *context; /* under this; NULL for the word's */
    uint64_t start;          /* not before the thread's latest event as of `state` */
    uint64_t stack_pointer;
    uint16_t calls, marks;
};

/* Opens a scope whose node and frame exist, unless the state is no longer `state`. What can be
 * stored before the search for the node frees registers for that search. */
HOT bool push(struct view view, const struct table *nodes, uint64_t state, const struct push *scope,
              uint64_t *token)
{
    uint64_t above = ((const struct recording_frame *)at(view, (recording_ref)state))->above;
    if (UNLIKELY(!above))
        return false;

    struct recording_frame *frame = (void *)(view.base + above * RECORDING_UNIT);
    view.thread->last = scope->start;
    prepare(frame, scope->start, scope->key << 32 | above, scope->stack_pointer, scope->calls);
    frame->marks = scope->marks;
    frame->found_site = view.word->site;

    uint32_t context = frame->found_context = view.word->context;
    recording_ref ref = table_find(nodes, scope->key, scope->context ? *scope->context : context);
    frame->node = frame->self_node = ref;
    *token = LOAD(frame->token);
    if (UNLIKELY(!ref || !commit(view.thread, state, (recording_ref)*token)))
        return false;

    struct recording_node *node = at(view, ref);
    if (scope->calls) {
        profiler_add(&node->calls, 1);
        __builtin_prefetch(at(view, node->likely_count));
    }
    enter_word(view.word, ref, node->context);
    return true;
}

/* Closes the innermost scope, unless the state is no longer `state`. The word goes first, which
 * frees registers and does no harm if it has to be done again. */
HOT bool pop(struct view view, uint64_t state, uint64_t now, uint64_t ticks, uint64_t self)
{
    const struct recording_frame *frame = at(view, (recording_ref)state);
    recording_ref below = frame->below;

    STORE(view.word->node, ((struct recording_frame *)at(view, below))->self_node);
    STORE(*(word_pair *)&view.word->site, *(const word_pair *)&frame->found_site);

    recording_ref self_node = frame->self_node;
    if (UNLIKELY(!commit(view.thread, state, below)))
        return false;
    profiler_add(&((struct recording_node *)at(view, self_node))->ticks, self);
    profiler_add(&((struct recording_frame *)at(view, below))->children, ticks);
    view.thread->last = now;
    return true;
}

#endif
