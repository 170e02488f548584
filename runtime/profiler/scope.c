#include "runtime/profiler/scope.h"

#include "common/recording/recording_team.h"
#include "runtime/base/clock.h"
#include "runtime/base/message.h"
#include "runtime/profiler/frames.h"
#include "runtime/profiler/latency.h"
#include "runtime/profiler/origin.h"
#include "runtime/profiler/spent.h"
#include "runtime/profiler/timeline.h"
#include "runtime/profiler/tree.h"
#include "runtime/profiler/word.h"

enum {
    MAX_DEPTH = 1 << 18,
    FEWEST_NEW_FRAMES = 4,
    MOST_NEW_FRAMES = 256,
};

/* It has no base if a signal handler has forked, and this is the child. */
static struct view view_of(const struct profiler *profiler)
{
    struct view view = {.word = LOAD(profiler->word), .thread = LOAD(profiler->thread)};

    view.base = LOAD(profiler->base);
    return view;
}

static struct recording_frame *innermost(struct view view)
{
    return view.base ? at(view, (recording_ref)LOAD(view.thread->state)) : NULL;
}

uint64_t scope_time(const struct profiler *profiler)
{
    uint64_t now = clock_now(), last = LOAD(profiler->thread->last);
    return now > last ? now : last;
}

/* RECORDING_STILL_WAITS for any other scope. */
HOT uint64_t team_wait_end(struct view view, const struct recording_frame *frame)
{
    uint64_t wait = frame->marks & FRAME_WAITS_FOR_TEAM ? LOAD(view.thread->team_wait) : 0;
    recording_ref team = recording_wait_team(wait);

    return recording_wait_end(wait, team ? at(view, team) : NULL);
}

HOT uint64_t closing_time(struct view view, const struct recording_frame *frame, uint64_t now)
{
    now = smaller_of(larger_of(now, LOAD(view.thread->last)), team_wait_end(view, frame));
    return larger_of(now, frame->start + frame->children);
}

/* Does what needs the scope to be open still. Returns whether a whole call ends with it. */
static bool account_for(struct profiler *profiler, struct view view, struct recording_frame *frame,
                        uint64_t now)
{
    const struct recording_frame *below = at(view, frame->below);
    struct recording_node *node = at(view, frame->node);
    bool is_resumed = frame->marks & FRAME_RESUMED;
    bool is_counted =
        (frame->calls || is_resumed) && frame->node != below->node && !node->has_no_latency;

    if (is_counted) {
        uint64_t start = is_resumed ? frame->since : frame->start;

        latency_add(profiler, view, node,
                    &(struct ended_call){start, recording_elapsed(start, now), frame});
    }
    if (spent_crosses_step(frame->start, now))
        spent_hand_to_caller(profiler, view, frame, now - frame->start);
    frame->marks &= FRAME_WAITS_FOR_TEAM;
    return is_counted && !is_resumed;
}

static struct recording_event event_of(const struct profiler *profiler, struct view view,
                                       const struct recording_frame *frame, uint64_t ticks,
                                       bool is_call)
{
    const struct recording_node *node = at(view, frame->node);
    struct recording_event event =
        timeline_event(profiler, at(view, frame->self_node), frame->start, ticks);

    event.self = ticks - frame->children;
    event.kind = is_call ? RECORDING_EVENT_CALL : RECORDING_EVENT_PART;
    /* A scope with no stack has been opened again, and what its frame says of a giver is stale. */
    if (node->key & TREE_TASK_KEY && frame->stack_pointer != SCOPE_NO_STACK) {
        event.giver = frame->giver;
        event.given_before = (float)recording_elapsed(frame->since, frame->start);
    }
    return event;
}

__attribute__((noinline)) static void close_and_account(struct profiler *profiler, uint64_t now)
{
    struct view view = view_of(profiler);
    bool is_accounted = false, is_call = false;

    while (view.base) {
        uint64_t state = LOAD(view.thread->state), last = LOAD(view.thread->last);
        struct recording_frame *frame = at(view, (recording_ref)state);
        struct recording_event event;

        if (!frame->below)
            return;

        uint64_t end = closing_time(view, frame, now), ticks = end - frame->start;
        bool is_long = ticks >= timeline_threshold;
        if (!is_accounted)
            is_call = account_for(profiler, view, frame, end);
        is_accounted = true;
        if (is_long)
            event = event_of(profiler, view, frame, ticks, is_call);
        if (pop(view, state, larger_of(end, last), ticks, ticks - frame->children)) {
            if (is_long)
                timeline_add(profiler, &event);
            return;
        }
    }
}

/* For a short scope that is no call, as in a pause and in OpenMP's library. False if it is any
 * other, or was interrupted. */
HOT bool close_quickly(struct view view, uint64_t now)
{
    uint64_t state = LOAD(view.thread->state), last = LOAD(view.thread->last);
    const struct recording_frame *frame = at(view, (recording_ref)state);
    uint64_t end = closing_time(view, frame, now), ticks = end - frame->start;

    return frame->below && !frame->calls &&
           !(frame->marks & (FRAME_RESUMED | FRAME_HOLDS_DETAIL)) &&
           !spent_crosses_step(frame->start, end) &&
           pop(view, state, larger_of(end, last), ticks, ticks - frame->children);
}

void scope_close(struct profiler *profiler, uint64_t now)
{
    struct view view = view_of(profiler);

    if (view.base && !close_quickly(view, now))
        close_and_account(profiler, now);
}

recording_ref scope_node_after_team_wait(const struct profiler *profiler)
{
    struct view view = view_of(profiler);
    const struct recording_frame *top = innermost(view);

    if (!top || team_wait_end(view, top) == RECORDING_STILL_WAITS)
        return 0;
    return ((const struct recording_frame *)at(view, top->below))->self_node;
}

void scope_close_team_wait(struct profiler *profiler)
{
    struct view view = view_of(profiler);
    const struct recording_frame *top = innermost(view);
    uint64_t end = top ? team_wait_end(view, top) : RECORDING_STILL_WAITS;

    if (end == RECORDING_STILL_WAITS)
        return;

    struct ttrace_word word = *view.word;
    scope_close(profiler, end);
    if (word.site > TTRACE_SITE_IDLE) { /* sampled code has begun since */
        view.thread->sampled |= !((const struct recording_frame *)at(view, top->below))->below;
        word_set(view.word, word.site, word.context);
    }
}

static struct recording_frame *find(struct view view, uint64_t token, size_t *depth)
{
    struct recording_frame *frame = innermost(view);

    for (*depth = 1; frame && frame->below; frame = at(view, frame->below), ++*depth)
        if (frame->token == token)
            return frame;
    return NULL;
}

struct recording_frame *scope_find(const struct profiler *profiler, uint64_t token)
{
    size_t depth;
    return find(view_of(profiler), token, &depth);
}

void scope_end(struct profiler *profiler, uint64_t token, uint64_t now)
{
    size_t depth;

    if (find(view_of(profiler), token, &depth))
        while (depth--)
            scope_close(profiler, now);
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

void scope_expect_task(struct profiler *profiler, uint32_t giver, uint64_t given_at)
{
    struct recording_frame *top = profiler_top(profiler);

    if (have_frame_above(profiler, top)) {
        struct recording_frame *frame = records_at(top->above);

        frame->giver = giver;
        frame->since = given_at;
    }
}

static recording_ref node_of(struct profiler *profiler, recording_ref parent, uint32_t site,
                             uint32_t context)
{
    return site & TREE_PATH_KEY ? origin_node(profiler, parent, site, context)
                                : tree_scope_node(profiler, parent, site, context);
}

uint64_t scope_open(struct profiler *profiler, const struct opening *opening)
{
    struct view view = view_of(profiler);

    if (!view.base)
        return 0;
    scope_close_team_wait(profiler);
    for (;;) {
        uint64_t state = LOAD(view.thread->state);
        struct recording_frame *top = at(view, (recording_ref)state);
        uint32_t site = opening->found ? opening->found[0] : view.word->site;
        uint32_t context = opening->found ? opening->found[1] : view.word->context;
        recording_ref ref =
            opening->node ? opening->node : node_of(profiler, top->node, opening->site, context);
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
        uint64_t now = opening->at ? *opening->at : clock_now();

        now = larger_of(now, LOAD(view.thread->last));
        prepare(frame, now, token, opening->stack_pointer, opening->calls);
        frame->node = frame->self_node = ref;
        frame->marks = opening->marks;
        frame->found_site = site;
        frame->found_context = context;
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

bool scope_set_detail(struct profiler *profiler, uint32_t detail)
{
    struct recording_frame *frame = profiler_top(profiler);
    const struct recording_node *node = records_at(frame->node);
    if (!frame->below || !detail || !node->site)
        return false;

    recording_ref self_node = tree_child(profiler, frame->node, RECORDING_DETAIL,
                                         TREE_DETAIL_KEY + detail, node->context, TREE_OPTIONAL);
    if (!self_node) {
        profiler_count_loss(profiler, PROFILE_LOST_DETAILS);
        return false;
    }
    profiler_add(&records_node(frame->self_node)->calls, -(uint64_t)frame->calls);
    profiler_add(&records_node(self_node)->calls, frame->calls);
    frame->saved_stack |= SAVED_STACK_OUTDATED;
    frame->marks &= ~FRAME_HOLDS_DETAIL;
    STORE(frame->self_node, self_node);
    STORE(profiler->word->node, self_node);
    return true;
}

uint32_t scope_detail_of(const struct recording_frame *frame)
{
    const struct recording_node *self_node = records_at(frame->self_node);
    return frame->self_node == frame->node ? 0 : self_node->key - TREE_DETAIL_KEY;
}
