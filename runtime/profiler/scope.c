#include "runtime/profiler/scope.h"

#include "runtime/base/clock.h"
#include "runtime/base/message.h"
#include "runtime/profiler/frames.h"
#include "runtime/profiler/timeline.h"
#include "runtime/profiler/tree.h"

enum {
    MAX_DEPTH = 1 << 18,
    FEWEST_NEW_FRAMES = 4,
    MOST_NEW_FRAMES = 256,
};

static struct view view_of(const struct profiler *profiler)
{
    return (struct view){profiler->base, profiler->word, profiler->thread};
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
        recording_ref self_node = frame->self_node;

        if (!frame->below)
            return;
        if (now < last)
            now = last;
        if (now < start + children)
            now = start + children;
        if (pop(view, state, now, now - start, now - start - children)) {
            if (now - start >= timeline_threshold)
                timeline_add(profiler, records_node(self_node), start, now - start,
                             now - start - children);
            return;
        }
    }
}

bool scope_close_above(struct profiler *profiler, recording_ref target, uint64_t now)
{
    size_t count = 0;

    for (const struct recording_frame *frame = profiler_top(profiler); records_ref(frame) != target;
         frame = records_at(frame->below), count++)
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
        frames[index].below = records_ref(last);
        last->above = records_ref(&frames[index]);
    }
    profiler->frame_count += count;
    if (profiler->frame_count >= MAX_DEPTH)
        message_cap(PROFILE_LOST_SCOPES,
                    "scopes nest too deeply; the time of deeper ones stays with their callers");
}

static bool have_frame_above(struct profiler *profiler, struct recording_frame *top)
{
    struct hold hold;

    if (!top->above && profiler->frame_count < MAX_DEPTH && records_has_room() &&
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
                profiler_add(&node->calls, opening->calls);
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
        profiler_add(&node->calls, opening->calls);
        view.thread->last = now;
        if (opening->found)
            STORE(view.word->node, ref);
        else
            enter_word(view.word, ref, node->context);
        return token;
    }
}

void scope_set_detail(struct profiler *profiler, uint32_t detail)
{
    struct recording_frame *frame = profiler_top(profiler);
    const struct recording_node *node = records_at(frame->node);
    if (!frame->below || !detail)
        return;

    recording_ref self_node = tree_child(profiler, frame->node, RECORDING_DETAIL,
                                         TREE_DETAIL_KEY + detail, node->context, TREE_OPTIONAL);
    if (!self_node) {
        profiler_count_loss(profiler, PROFILE_LOST_DETAILS);
        return;
    }
    profiler_add(&records_node(frame->self_node)->calls, -(uint64_t)frame->calls);
    profiler_add(&records_node(self_node)->calls, frame->calls);
    frame->saved_stack |= SAVED_STACK_OUTDATED;
    STORE(frame->self_node, self_node);
    STORE(profiler->word->node, self_node);
}

uint32_t scope_detail_of(const struct recording_frame *frame)
{
    const struct recording_node *self_node = records_at(frame->self_node);
    return frame->self_node == frame->node ? 0 : self_node->key - TREE_DETAIL_KEY;
}
