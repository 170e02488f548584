#include "runtime/profiler/spent.h"

#include "common/base/proportion.h"
#include "runtime/base/clock.h"
#include "runtime/profiler/timeline.h"

enum { LONGEST_STEP_NS = 10000, MOST_ENTRIES = 127 };

uint64_t spent_step = 1 << 14;

/* A stack, on which each open scope has an entry for each category but its own. If it is full, time
 * counts for the category of the scope around it. */
struct spent {
    /* The frame that is being handed over. A signal handler's scopes leave the stack alone then. */
    const struct recording_frame *busy;
    size_t count;
    struct entry {
        uint64_t scope_start;
        struct spent_part part;
    } entries[MOST_ENTRIES];
};

void spent_start(void)
{
    uint64_t longest = smaller_of(clock_ticks(LONGEST_STEP_NS), timeline_threshold);

    spent_step = longest ? 1ULL << recording_class(longest) : 0;
}

static uint32_t category_of(struct view view, const struct recording_frame *frame)
{
    return (uint16_t)((const struct recording_node *)at(view, frame->node))->context;
}

/* A scope's entries. Samples of short callees may add up to more than all callees took. */
struct callees {
    const struct entry *next, *end;
    uint64_t claimed, granted;
};

static struct callees callees_of(const struct spent *spent, const struct recording_frame *frame,
                                 uint64_t most)
{
    struct callees callees = {0};

    if (spent)
        callees.next = callees.end = spent->entries + spent->count;
    while (spent && callees.next > spent->entries && callees.next[-1].scope_start >= frame->start)
        callees.claimed += (--callees.next)->part.ticks;
    callees.granted = smaller_of(callees.claimed, most);
    return callees;
}

static struct spent_part next_part(struct callees *callees)
{
    struct spent_part part = callees->next++->part;

    if (callees->granted < callees->claimed)
        part.ticks = proportion_of(part.ticks, callees->granted, callees->claimed);
    return part;
}

static void add_part(struct spent *spent, struct view view, const struct recording_frame *frame,
                     struct spent_part part)
{
    size_t count = spent->count;

    if (!part.ticks || part.category == category_of(view, frame))
        return;
    for (size_t at = count; at-- && spent->entries[at].scope_start >= frame->start;) {
        if (spent->entries[at].part.category == part.category) {
            spent->entries[at].part.ticks += part.ticks;
            return;
        }
    }
    if (count < MOST_ENTRIES) {
        spent->entries[count] = (struct entry){frame->start, part};
        spent->count = count + 1;
    }
}

static struct spent *make_stack(struct profiler *profiler)
{
    struct hold hold;

    if (!profiler_lock(profiler, &hold))
        return NULL;
    if (!profiler->spent)
        profiler->spent = arena_take(&profiler_arena, sizeof *profiler->spent);
    profiler_unlock(profiler, &hold);
    return profiler->spent;
}

void spent_hand_to_caller(struct profiler *profiler, struct view view,
                          const struct recording_frame *frame, uint64_t ticks)
{
    const struct recording_frame *caller = at(view, frame->below);
    struct spent *spent = profiler->spent;

    if (!spent && caller->below && category_of(view, frame) != category_of(view, caller))
        spent = make_stack(profiler);
    /* If this very frame is the busy one, a signal handler has jumped out of its last closing. */
    if (!spent || (spent->busy && spent->busy != frame))
        return;
    spent->busy = frame;
    __atomic_signal_fence(__ATOMIC_SEQ_CST);

    bool is_sample = ticks < spent_step;
    struct callees callees = callees_of(spent, frame, is_sample ? spent_step : frame->children);
    spent->count = caller->below ? (size_t)(callees.next - spent->entries) : 0;
    if (caller->below) {
        uint64_t own = (is_sample ? spent_step : ticks) - callees.granted;

        while (callees.next < callees.end)
            add_part(spent, view, caller, next_part(&callees));
        add_part(spent, view, caller, (struct spent_part){own, category_of(view, frame)});
    }
    __atomic_signal_fence(__ATOMIC_SEQ_CST);
    spent->busy = NULL;
}

size_t spent_by_category(const struct profiler *profiler, const struct recording_frame *frame,
                         uint64_t ticks, struct spent_part *parts, size_t room)
{
    struct callees callees = callees_of(profiler->spent, frame, frame->children);
    size_t count = 1;

    parts[0] = (struct spent_part){ticks, (uint16_t)records_node(frame->node)->context};
    while (callees.next < callees.end && count < room) {
        parts[count] = next_part(&callees);
        parts[0].ticks -= parts[count++].ticks;
    }
    return count;
}
