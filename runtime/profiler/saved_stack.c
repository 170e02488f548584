#include "runtime/profiler/saved_stack.h"

#include "runtime/base/message.h"
#include "runtime/base/pool.h"
#include "runtime/profiler/scope.h"

enum { MAX_STACKS = 1 << 18, SCOPES_AT_ONCE = 64 };

/* A saved stack is its innermost scope, on top of another saved stack. */
struct saved_scope {
    uint64_t token;
    uint32_t found[2];
    uint32_t detail;
    uint32_t below, depth;
    uint32_t marks; /* those by which the scopes of the OpenMP library end */
};

static struct pool stacks;

static const struct saved_scope *top_of(uint32_t stack)
{
    static const struct saved_scope none;
    return stack == SAVED_STACK_EMPTY ? &none : (const void *)pool_item(&stacks, stack)->bytes;
}

bool saved_stack_exists(uint32_t stack)
{
    return stack == SAVED_STACK_EMPTY || pool_has(&stacks, stack);
}

static uint32_t extend(struct profiler *profiler, uint32_t below,
                       const struct recording_frame *frame)
{
    struct saved_scope scope = {frame->token,
                                {frame->found_site, frame->found_context},
                                scope_detail_of(frame),
                                below,
                                top_of(below)->depth + 1,
                                frame->marks & (FRAME_STARTS_REGION | FRAME_WAITS_FOR_TEAM)};
    uint32_t stack = pool_find(&stacks, &scope, sizeof scope);
    struct hold hold;

    if (stack || stacks.count >= MAX_STACKS || !profiler_lock(profiler, &hold))
        return stack;
    stack = pool_add(&stacks, &scope, sizeof scope);
    if (stacks.count == MAX_STACKS)
        MESSAGE("too many different stacks of scopes; a new one is lost where stacks switch");
    profiler_unlock(profiler, &hold);
    return stack;
}

uint32_t saved_stack_of(struct profiler *profiler)
{
    struct recording_frame *top = profiler_top(profiler), *frame = top;

    while (!frame->saved_stack || frame->saved_stack & SAVED_STACK_OUTDATED)
        frame = records_at(frame->below);

    uint32_t stack = frame->saved_stack;
    while (frame != top && stack) {
        frame = records_at(frame->above);
        stack = frame->saved_stack = extend(profiler, stack, frame);
    }
    return stack;
}

uint32_t saved_stack_above(struct profiler *profiler, recording_ref base)
{
    const struct recording_frame *top = profiler_top(profiler), *frame = records_at(base);
    uint32_t stack = SAVED_STACK_EMPTY;

    while (frame != top && frame->above && stack) {
        frame = records_at(frame->above);
        stack = extend(profiler, stack, frame);
    }
    return stack;
}

static uint32_t ancestor(uint32_t stack, uint32_t depth)
{
    while (top_of(stack)->depth > depth)
        stack = top_of(stack)->below;
    return stack;
}

static bool open_top(struct profiler *profiler, uint32_t stack, uint64_t now, bool nested)
{
    const struct saved_scope *scope = top_of(stack);
    struct opening opening = {
        .site = (uint32_t)(scope->token >> 32),
        .token = scope->token,
        .marks = (uint16_t)scope->marks,
        .stack_pointer = scope->marks & FRAME_WAITS_FOR_TEAM ? 0 : SCOPE_NO_STACK,
        .at = &now,
        .found = nested ? NULL : scope->found,
    };

    if (!scope_open(profiler, &opening))
        return false;
    scope_set_detail(profiler, scope->detail);
    if (!nested)
        profiler_top(profiler)->saved_stack = stack;
    return true;
}

/* Opens the stack's scopes above the first `depth`, outermost first. */
static void open_scopes(struct profiler *profiler, uint32_t stack, uint32_t depth, uint64_t now,
                        bool nested)
{
    while (depth < top_of(stack)->depth) {
        uint32_t batch[SCOPES_AT_ONCE], count = 0;

        for (uint32_t at = ancestor(stack, depth + SCOPES_AT_ONCE); top_of(at)->depth > depth;
             at = top_of(at)->below)
            batch[count++] = at;
        for (depth += count; count > 0;)
            if (!open_top(profiler, batch[--count], now, nested))
                return;
    }
}

void saved_stack_reopen(struct profiler *profiler, uint32_t stack, uint64_t now)
{
    uint32_t shared = stack;

    for (;; scope_close(profiler, now)) {
        uint32_t open = profiler_top(profiler)->saved_stack & ~SAVED_STACK_OUTDATED;

        if (open && open == (shared = ancestor(shared, top_of(open)->depth)))
            break;
    }
    open_scopes(profiler, stack, top_of(shared)->depth, now, false);
}

void saved_stack_nest(struct profiler *profiler, uint32_t stack)
{
    open_scopes(profiler, stack, 0, scope_time(profiler), true);
}
