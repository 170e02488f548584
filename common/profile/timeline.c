#include "common/profile/timeline.h"

#include "common/base/array.h"

int timeline_start_order(const struct profile_event *left, const struct profile_event *right)
{
    if (left->process != right->process)
        return ARRAY_COMPARE(left->process, right->process);
    /* Thread 0 is last, so that the id that a trace makes up for it can be above the others. */
    if (left->tid != right->tid)
        return ARRAY_COMPARE(left->tid - 1, right->tid - 1);
    return ARRAY_COMPARE(left->start_ns, right->start_ns);
}

/* Repeats end up side by side. */
static int timeline_order(const void *left_event, const void *right_event)
{
    const struct profile_event *left = left_event, *right = right_event;
    int order = timeline_start_order(left, right);

    if (order)
        return order;
    if (left->end_ns != right->end_ns)
        return ARRAY_COMPARE(right->end_ns, left->end_ns);
    return ARRAY_COMPARE(left->self_ns, right->self_ns);
}

static bool repeats(const struct profile_event *event, const struct profile_event *before)
{
    return !timeline_order(event, before) && event->site == before->site &&
           event->category == before->category && event->detail == before->detail;
}

bool timeline_sort(struct profile *profile)
{
    struct profile_event *events = profile->events;
    size_t kept = 0;

    if (!array_sort(events, profile->event_count, sizeof *events, timeline_order))
        return false;
    for (size_t index = 0; index < profile->event_count; index++)
        if (!kept || !repeats(&events[index], &events[kept - 1]))
            events[kept++] = events[index];
    profile->event_count = kept;
    return true;
}
