/* An arrow from the scope that gave a task to the task, where both are on the timeline. */
#include "common/profile/timeline.h"
#include "common/trace/trace_output.h"

/* The last of the sorted events that is on the giver's thread and not after the giving, or
 * NO_SLICE. */
static uint32_t last_before_giving(const struct profile *profile, const struct profile_event *task)
{
    struct profile_event giving = {
        .start_ns = task->given_ns, .process = task->process, .tid = task->giver};
    size_t low = 0, high = profile->event_count;

    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (timeline_start_order(&profile->events[middle], &giving) > 0)
            high = middle;
        else
            low = middle + 1;
    }
    if (!low || profile->events[low - 1].process != task->process ||
        profile->events[low - 1].tid != task->giver)
        return NO_SLICE;
    return (uint32_t)low - 1;
}

static void put_arrow_end(struct trace_output *out, const struct profile_event *task, char phase,
                          uint32_t tid, uint64_t ns)
{
    put_event(out, phase, task->process, tid);
    put_time(out, task->process, ns);
    put(out, ",\"name\":\"task\",\"cat\":\"task\",\"id\":");
    put_number(out, (uint64_t)(task - out->profile->events) + 1);
    put(out, phase == 'f' ? ",\"bp\":\"e\"}" : "}");
}

/* Perfetto starts an arrow at the slice that began last, even if that has ended. So where a callee
 * of the giver came between, the arrow starts where the giver does. */
static void put_arrow(struct trace_output *out, const struct nested *nested,
                      const struct profile_event *task)
{
    const struct profile_event *events = out->profile->events;
    uint32_t last = last_before_giving(out->profile, task), giver = last;

    while (giver != NO_SLICE && nested[giver].end_ns <= task->given_ns)
        giver = nested[giver].parent;
    if (giver == NO_SLICE || &events[giver] == task)
        return;
    put_arrow_end(out, task, 's', task->giver,
                  giver == last ? task->given_ns : events[giver].start_ns);
    put_arrow_end(out, task, 'f', task->tid, task->start_ns);
}

void put_arrows(struct trace_output *out, const struct nested *nested)
{
    for (size_t index = 0; index < out->profile->event_count && !out->error; index++) {
        const struct profile_event *event = &out->profile->events[index];
        if (event->giver && event->tid && event->given_ns <= event->start_ns &&
            nested[index].end_ns > event->start_ns)
            put_arrow(out, nested, event);
    }
}
