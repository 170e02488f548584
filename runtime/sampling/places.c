#include "runtime/sampling/places.h"

#include "common/base/array.h"
#include "runtime/profiler/history.h"
#include "runtime/profiler/scope.h"
#include "runtime/profiler/tree.h"
#include "runtime/recording/names.h"

#include <sys/syscall.h>

enum { LONGEST_CALL_NAME = 31 };

static const char call_names[][LONGEST_CALL_NAME + 1] = {
#define SYSTEM_CALL(name) [__NR_##name] = #name,
#include "system_calls.inc"
};

enum { CALLS = ARRAY_COUNT(call_names) };

recording_ref places_of_word(struct profiler *profiler, const struct ttrace_word *word)
{
    if (word->owner != profiler->owner || !tree_has_scope(profiler, word->node))
        return 0;

    /* An OpenMP worker may have left its last barrier, though it has run no hook since. */
    recording_ref after_wait =
        records_node(word->node)->key & TREE_OPENMP_KEY ? scope_node_after_team_wait(profiler) : 0;
    recording_ref scope = after_wait ? after_wait : word->node;
    uint32_t site = names_site_in_word(word->site);
    if (site == TTRACE_SITE_IDLE && word->site != site)
        profiler_count_loss(profiler, PROFILE_LOST_SAMPLES);
    if (!names_is_site(site) || !names_is_context(word->context))
        return scope;

    recording_ref place =
        tree_child_locked(profiler, scope, RECORDING_SAMPLED, site,
                          ttrace_context_enter(word->context, names_category_of(site)), TREE_SITE);
    if (!place)
        profiler_count_loss(profiler, PROFILE_LOST_SAMPLES);
    if (after_wait == profiler->root)
        profiler->thread->sampled = true;
    return place ? place : scope;
}

/* The id of its name, or 0. */
static uint32_t detail_of(int wait)
{
    static uint32_t details[CALLS], processor;

    if (wait == WAIT_PROCESSOR)
        return processor ? processor : (processor = names_add_detail(PROFILE_WAIT_PROCESSOR));
    if (wait < 0 || wait >= CALLS || !call_names[wait][0])
        return 0;
    return details[wait] ? details[wait] : (details[wait] = names_add_detail(call_names[wait]));
}

recording_ref places_wait(struct profiler *profiler, recording_ref place, int wait)
{
    return tree_child_locked(profiler, place, RECORDING_WAIT, TREE_WAIT_KEY + detail_of(wait), 0,
                             TREE_SITE);
}

void places_add_sample(recording_ref node, uint64_t ticks)
{
    ASSERT_LOCKED();
    if (node) {
        records_node(node)->samples += ticks;
        records_node(node)->squares += (double)ticks * (double)ticks;
    }
}

/* Ticks come at fixed times, and the scheduler acts on them too. By measurement, they err as much
 * as half as many random samples would. */
void places_add_tick(recording_ref node, uint64_t ticks)
{
    places_add_sample(node, ticks);
    if (node)
        records_node(node)->squares += (double)ticks * (double)ticks;
}

void places_remove_sample(recording_ref node, uint64_t ticks)
{
    if (node) {
        ASSERT(records_node(node)->samples >= ticks);
        records_node(node)->samples -= ticks;
        records_node(node)->squares -= (double)ticks * (double)ticks;
    }
}

void places_note_within(struct profiler *profiler, recording_ref node, uint64_t start, uint64_t end,
                        uint64_t ticks)
{
    start = larger_of(smaller_of(start, recording_elapsed(ticks, end)), profiler->thread->start);
    if (node)
        history_add(profiler, &(struct recording_stretch){start, larger_of(end, start + ticks),
                                                          ticks, node, 1});
}

void places_note(struct profiler *profiler, recording_ref node, uint64_t end, uint64_t ticks)
{
    places_note_within(profiler, node, end, end, ticks);
}

void places_move_exact(recording_ref from, recording_ref to, uint64_t ticks)
{
    if (from && to) {
        ASSERT(records_node(from)->samples >= ticks);
        records_node(from)->samples -= ticks;
        records_node(to)->samples += ticks;
    }
}

void places_add_exact(struct profiler *profiler, recording_ref node, uint64_t end, uint64_t ticks)
{
    if (node)
        records_node(node)->samples += ticks;
    places_note(profiler, node, end, ticks);
}

static void add_own_time(struct profiler *profiler, recording_ref node, uint64_t ticks,
                         double cpu_share)
{
    uint64_t cpu = (uint64_t)((double)ticks * cpu_share);
    recording_ref wait = cpu < ticks ? places_wait(profiler, node, WAIT_OTHER) : 0;

    records_node(node)->samples += cpu;
    if (wait)
        records_node(wait)->samples += ticks - cpu;
}

void places_add_past(struct profiler *profiler, uint64_t now, uint64_t cpu)
{
    const struct recording_thread *thread = profiler->thread;
    double cpu_share =
        (double)cpu / (double)larger_of(recording_elapsed(thread->start, now), cpu + 1);

    for (recording_ref node = thread->nodes; node; node = records_node(node)->previous)
        if (records_node(node)->kind <= RECORDING_DETAIL)
            add_own_time(profiler, node, records_node(node)->ticks, cpu_share);
    for (const struct recording_frame *frame = profiler_top(profiler);;
         frame = records_at(frame->below)) {
        add_own_time(profiler, frame->self_node,
                     recording_elapsed(frame->start + frame->children, now), cpu_share);
        now = frame->start;
        if (!frame->below)
            return;
    }
}
