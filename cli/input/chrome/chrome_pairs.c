#include "cli/input/chrome/chrome_pairs.h"

#include "cli/base/allocate.h"
#include "common/base/array.h"

#include <stdlib.h>

_Static_assert(sizeof(struct chrome_lane) == 24, "lanes are compared as bytes");

static void note_time(struct chrome_events *events, int64_t ns)
{
    if (ns > events->last_ns && ns != CHROME_UNFINISHED)
        events->last_ns = ns;
}

void chrome_add_slice(struct chrome_events *events, const struct chrome_slice *slice)
{
    if (slice->end_ns < slice->start_ns) {
        events->unusable++;
        return;
    }
    if (!array_reserve(&events->slices, &events->slice_room, events->slice_count + 1,
                       sizeof *slice))
        out_of_memory();
    events->slices[events->slice_count++] = *slice;
    note_time(events, slice->start_ns);
    note_time(events, slice->end_ns);
}

void chrome_add_edge(struct chrome_events *events, const struct chrome_edge *edge)
{
    if (!array_reserve(&events->edges, &events->edge_room, events->edge_count + 1, sizeof *edge))
        out_of_memory();
    events->edges[events->edge_count++] = *edge;
}

static int lane_order(const struct chrome_edge *left, const struct chrome_edge *right)
{
    return memcmp(&left->lane, &right->lane, sizeof left->lane);
}

static int edge_order(const void *left_pointer, const void *right_pointer)
{
    const struct chrome_edge *left = *(void *const *)left_pointer;
    const struct chrome_edge *right = *(void *const *)right_pointer;
    int order = lane_order(left, right);

    if (order || left->lane.kind == CHROME_LANE_SOURCE)
        return order;
    return ARRAY_COMPARE(left->slice.start_ns, right->slice.start_ns);
}

static void add_pair(struct chrome_events *events, const struct chrome_edge *begin,
                     const struct chrome_edge *end)
{
    struct chrome_slice slice = begin->slice;

    slice.end_ns = end ? end->slice.start_ns : CHROME_UNFINISHED;
    if (end && end->slice.detail)
        slice.detail = end->slice.detail;
    if (end || slice.kind != CHROME_SPAN)
        chrome_add_slice(events, &slice);
}

/* Pairs the lane that starts the list, and returns its length. The edges that have been passed make
 * room for the stack of open begins. */
static size_t pair_lane(struct chrome_events *events, const struct chrome_edge **edges,
                        size_t count)
{
    const struct chrome_edge *first = edges[0];
    size_t open = 0, at = 0;

    for (; at < count && !lane_order(first, edges[at]); at++) {
        if (edges[at]->begins)
            edges[open++] = edges[at];
        else if (open)
            add_pair(events, edges[--open], edges[at]);
        else
            events->unusable += first->lane.kind != CHROME_LANE_SPAN;
    }
    while (open)
        add_pair(events, edges[--open], NULL);
    return at;
}

void chrome_pair_edges(struct chrome_events *events)
{
    size_t count = events->edge_count;
    const struct chrome_edge **sorted = allocate(count, sizeof(void *));

    for (size_t at = 0; at < count; at++)
        sorted[at] = &events->edges[at];
    allocate_sort(sorted, count, sizeof(void *), edge_order);
    for (size_t at = 0; at < count;)
        at += pair_lane(events, sorted + at, count - at);

    free(sorted);
    array_free(events->edges, events->edge_room, sizeof *events->edges);
    events->edges = NULL;
    events->edge_count = events->edge_room = 0;
}
