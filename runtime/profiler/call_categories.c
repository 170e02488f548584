#include "runtime/profiler/call_categories.h"

#include "common/base/proportion.h"

/* The first two bound the time under the lock. */
enum { MOST_CHUNKS = 256, MOST_CALLERS = 64, MOST_SUMS = 64 };

/* Ticks of a category, within the scopes of another. */
struct sums {
    size_t count;
    struct sum {
        uint32_t scope_category;
        struct spent_part part;
    } items[MOST_SUMS];
};

static latest_samples *visit_latest_samples;

/* Not on the stack, which may be a fiber's. */
static struct {
    const struct recording_node *node;
    uint64_t start, end;
    struct spent_part timed[MOST_SUMS];
    struct sums samples, result;
} call;

void call_categories_set_up(latest_samples *visit_latest)
{
    visit_latest_samples = visit_latest;
}

static void add(struct sums *sums, uint32_t scope_category, struct spent_part part)
{
    struct sum *sum = sums->items, *end = sum + sums->count;

    while (sum < end &&
           (sum->scope_category != scope_category || sum->part.category != part.category))
        sum++;
    if (sum < end)
        sum->part.ticks += part.ticks;
    else if (part.ticks && sums->count < MOST_SUMS)
        sums->items[sums->count++] = (struct sum){scope_category, part};
}

static bool is_within_call(const struct recording_node *node)
{
    for (int callers = 0; node->index > call.node->index; callers++) {
        if (callers == MOST_CALLERS)
            return true;
        node = records_node(node->parent);
    }
    return node == call.node;
}

static void add_stretch(const struct recording_stretch *stretch)
{
    const struct recording_node *place = records_node(stretch->node), *scope;
    uint64_t overlap = recording_elapsed(larger_of(stretch->start, call.start),
                                         smaller_of(stretch->end, call.end));

    if (!overlap || !stretch->node)
        return;
    if (place->kind == RECORDING_WAIT)
        place = records_node(place->parent);
    scope = place->kind == RECORDING_SAMPLED ? records_node(place->parent) : place;
    if (is_within_call(scope))
        add(&call.samples, (uint16_t)scope->context,
            (struct spent_part){
                proportion_of(stretch->ticks, overlap, stretch->end - stretch->start),
                (uint16_t)place->context});
}

static void add_history(const struct recording_thread *thread)
{
    recording_ref ref = thread->history;

    for (int chunks = 0; ref && chunks < MOST_CHUNKS; chunks++) {
        const struct recording_chunk *chunk = records_at(ref);
        const struct recording_stretch *stretches = (const void *)chunk->records;

        ref = 0;
        for (size_t at = 0; at < chunk->count; at++) {
            add_stretch(&stretches[at]);
            if (stretches[at].end > call.start)
                ref = chunk->previous;
        }
    }
}

static void divide(struct spent_part timed)
{
    const struct sum *end = call.samples.items + call.samples.count;
    uint64_t weight = 0;

    for (const struct sum *sum = call.samples.items; sum < end; sum++)
        weight += sum->scope_category == timed.category ? sum->part.ticks : 0;
    for (const struct sum *sum = call.samples.items; sum < end && weight; sum++) {
        if (sum->scope_category == timed.category) {
            uint64_t ticks = proportion_of(timed.ticks, sum->part.ticks, weight);

            add(&call.result, 0, (struct spent_part){ticks, sum->part.category});
            timed.ticks -= ticks;
            weight -= sum->part.ticks;
        }
    }
    add(&call.result, 0, timed);
}

static struct spent_part take_largest(struct sums *sums)
{
    struct sum *largest = sums->items;

    for (struct sum *sum = largest; sum < sums->items + sums->count; sum++)
        if (sum->part.ticks > largest->part.ticks)
            largest = sum;

    struct spent_part part = largest->part;
    *largest = sums->items[--sums->count];
    return part;
}

size_t call_categories(const struct profiler *profiler, const struct recording_frame *frame,
                       uint64_t ticks, struct spent_part parts[RECORDING_SLOW_PARTS])
{
    size_t count = spent_by_category(profiler, frame, ticks, call.timed, MOST_SUMS);

    ASSERT_LOCKED();
    call.node = records_node(frame->node);
    call.start = frame->start;
    call.end = frame->start + ticks;
    call.samples.count = call.result.count = 0;
    add_history(profiler->thread);
    if (visit_latest_samples)
        visit_latest_samples(profiler, call.end, add_stretch);
    for (size_t at = 0; at < count; at++)
        divide(call.timed[at]);
    for (count = 0; count < RECORDING_SLOW_PARTS && call.result.count; count++)
        parts[count] = take_largest(&call.result);
    return count;
}
