#include "position.h"

#include "message.h"
#include "pool.h"
#include "scope.h"

enum { MAX_STEPS = 1 << 18, STEPS_AT_ONCE = 64 };

/* A path's innermost scope. */
struct step {
    uint64_t token;
    uint32_t found[2];
    uint32_t detail;
    uint32_t below, depth;
    uint32_t padding;
};

static struct pool steps;

static const struct step *step_of(uint32_t path)
{
    static const struct step none;
    return path == POSITION_NO_SCOPE ? &none : (const void *)pool_item(&steps, path)->bytes;
}

static uint32_t extend(struct profiler *profiler, uint32_t below,
                       const struct recording_frame *frame)
{
    struct step step = {frame->token,
                        {frame->found_site, frame->found_context},
                        scope_detail_of(frame),
                        below,
                        step_of(below)->depth + 1,
                        0};
    uint32_t path = pool_find(&steps, &step, sizeof step);
    struct hold hold;

    if (path || steps.count >= MAX_STEPS || !profiler_lock(profiler, &hold))
        return path;
    path = pool_add(&steps, &step, sizeof step);
    if (steps.count == MAX_STEPS)
        MESSAGE("too many different stacks of scopes; a new one is lost where stacks switch");
    profiler_unlock(profiler, &hold);
    return path;
}

uint32_t position_path(struct profiler *profiler)
{
    struct recording_frame *top = profiler_top(profiler), *frame = top;

    while (!frame->path || frame->path & POSITION_OUTDATED)
        frame = store_at(frame->below);

    uint32_t path = frame->path;
    while (frame != top && path) {
        frame = store_at(frame->above);
        path = frame->path = extend(profiler, path, frame);
    }
    return path;
}

uint32_t position_path_above(struct profiler *profiler, recording_ref base)
{
    const struct recording_frame *top = profiler_top(profiler), *frame = store_at(base);
    uint32_t path = POSITION_NO_SCOPE;

    while (frame != top && frame->above && path) {
        frame = store_at(frame->above);
        path = extend(profiler, path, frame);
    }
    return path;
}

static uint32_t ancestor(uint32_t path, uint32_t depth)
{
    while (step_of(path)->depth > depth)
        path = step_of(path)->below;
    return path;
}

static bool open_step(struct profiler *profiler, uint32_t path, uint64_t now, bool nested)
{
    const struct step *step = step_of(path);
    struct opening opening = {
        .site = (uint32_t)(step->token >> 32),
        .token = step->token,
        .stack_pointer = SCOPE_NO_STACK,
        .at = &now,
        .found = nested ? NULL : step->found,
    };

    if (!scope_open(profiler, &opening))
        return false;
    scope_set_detail(profiler, step->detail);
    if (!nested)
        profiler_top(profiler)->path = path;
    return true;
}

/* Opens the path's scopes above the first `depth`, outermost first. */
static void open_steps(struct profiler *profiler, uint32_t path, uint32_t depth, uint64_t now,
                       bool nested)
{
    while (depth < step_of(path)->depth) {
        uint32_t batch[STEPS_AT_ONCE], count = 0;

        for (uint32_t at = ancestor(path, depth + STEPS_AT_ONCE); step_of(at)->depth > depth;
             at = step_of(at)->below)
            batch[count++] = at;
        for (depth += count; count > 0;)
            if (!open_step(profiler, batch[--count], now, nested))
                return;
    }
}

void position_reopen(struct profiler *profiler, uint32_t path, uint64_t now)
{
    uint32_t shared = path;

    for (;; scope_close(profiler, now)) {
        uint32_t open = profiler_top(profiler)->path & ~POSITION_OUTDATED;

        if (open && open == (shared = ancestor(shared, step_of(open)->depth)))
            break;
    }
    open_steps(profiler, path, step_of(shared)->depth, now, false);
}

void position_nest(struct profiler *profiler, uint32_t path)
{
    open_steps(profiler, path, 0, scope_time(profiler), true);
}
