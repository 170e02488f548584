#include "cli/input/chrome/chrome_pairs.h"

#include "cli/base/allocate.h"
#include "common/base/array.h"

#include <stdlib.h>
#include <string.h>

_Static_assert(sizeof(struct chrome_lane) == 24, "lanes are compared as bytes");

/* How far a search among the events of one instant goes, which keeps pairing in linear time. */
enum { MOST_TRIED = 64 };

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

/* ---- One lane ---- */

struct pairing {
    struct chrome_events *events;
    struct chrome_edge **open; /* the begins of earlier instants */
    size_t depth;
    bool is_in_order; /* the file has the lane's events by time */
};

static void add_pair(struct chrome_events *events, struct chrome_edge *begin,
                     struct chrome_edge *end)
{
    struct chrome_slice slice = begin->slice;

    begin->is_paired = end->is_paired = true;
    slice.end_ns = end->slice.start_ns;
    if (end->slice.detail)
        slice.detail = end->slice.detail;
    chrome_add_slice(events, &slice);
}

/* The innermost open begin that the end names, among those that began last; or NULL. */
static struct chrome_edge **find_named(const struct pairing *pairing, const struct chrome_edge *end)
{
    struct chrome_edge **top = pairing->open + pairing->depth;

    for (struct chrome_edge **at = top; at > pairing->open && top - at < MOST_TRIED; at--) {
        if (at[-1]->slice.start_ns != top[-1]->slice.start_ns)
            break;
        if (at[-1]->slice.name == end->slice.name)
            return at - 1;
    }
    return NULL;
}

static void close_open(struct pairing *pairing, struct chrome_edge **begin, struct chrome_edge *end)
{
    add_pair(pairing->events, *begin, end);
    pairing->depth--;
    memmove(begin, begin + 1, (size_t)(pairing->open + pairing->depth - begin) * sizeof(void *));
}

/* Whether the file's order shows a begin and an end of one instant to be one empty slice. */
static bool is_empty_slice(const struct pairing *pairing, const struct chrome_edge *begin,
                           const struct chrome_edge *end)
{
    if (!pairing->is_in_order && end->slice.order != begin->slice.order + 1)
        return false;
    return !end->slice.name || end->slice.name == begin->slice.name ||
           (pairing->is_in_order && !find_named(pairing, end));
}

/* The room above the open begins holds those of this instant. */
static void pair_empty_slices(struct pairing *pairing, struct chrome_edge **edges, size_t count)
{
    struct chrome_edge **begins = pairing->open + pairing->depth;
    size_t begun = 0;

    for (size_t at = 0; at < count; at++) {
        if (edges[at]->begins)
            begins[begun++] = edges[at];
        else if (begun && is_empty_slice(pairing, begins[begun - 1], edges[at]))
            add_pair(pairing->events, begins[--begun], edges[at]);
    }
}

static bool close_named(struct pairing *pairing, struct chrome_edge **edges, size_t count)
{
    size_t depth = pairing->depth;
    struct chrome_edge **begin;

    for (size_t at = 0; at < count; at++)
        if (!edges[at]->begins && !edges[at]->is_paired && (begin = find_named(pairing, edges[at])))
            close_open(pairing, begin, edges[at]);
    return pairing->depth < depth;
}

/* An end that names no open begin may name one of its own instant. Else it closes the last. */
static void close_other(struct pairing *pairing, struct chrome_edge **edges, size_t count,
                        struct chrome_edge *end)
{
    for (size_t at = 0; at < count && at < MOST_TRIED; at++) {
        if (edges[at]->begins && !edges[at]->is_paired &&
            edges[at]->slice.name == end->slice.name && !pairing->is_in_order) {
            add_pair(pairing->events, edges[at], end);
            return;
        }
    }
    if (pairing->depth)
        close_open(pairing, &pairing->open[pairing->depth - 1], end);
}

/* What ends at an instant does so before anything begins there. */
static void pair_instant(struct pairing *pairing, struct chrome_edge **edges, size_t count)
{
    pair_empty_slices(pairing, edges, count);
    for (int round = 0; round < MOST_TRIED && close_named(pairing, edges, count); round++)
        continue;
    for (size_t at = 0; at < count; at++)
        if (!edges[at]->begins && !edges[at]->is_paired)
            close_other(pairing, edges, count, edges[at]);
    for (size_t at = 0; at < count; at++)
        if (edges[at]->begins && !edges[at]->is_paired)
            pairing->open[pairing->depth++] = edges[at];
}

/* Pairs the lane that starts the list, and returns its length. */
static size_t pair_lane(struct pairing *pairing, struct chrome_edge **edges, size_t most)
{
    size_t count = 1;

    pairing->depth = 0;
    pairing->is_in_order = true;
    for (; count < most && !lane_order(edges[0], edges[count]); count++)
        pairing->is_in_order &= edges[count] > edges[count - 1];
    for (size_t start = 0, end = 0; start < count; start = end) {
        while (end < count && edges[end]->slice.start_ns == edges[start]->slice.start_ns)
            end++;
        pair_instant(pairing, edges + start, end - start);
    }
    return count;
}

/* ---- All lanes ---- */

/* Pairs those that are not yet paired, and have `may_cross` if `across` is set. */
static void pair_lanes(struct chrome_events *events, bool across)
{
    struct chrome_edge **sorted = allocate(events->edge_count, sizeof(void *));
    struct pairing pairing = {events, .open = allocate(events->edge_count, sizeof(void *))};
    size_t count = 0;

    for (size_t at = 0; at < events->edge_count; at++) {
        struct chrome_edge *edge = &events->edges[at];
        if (edge->is_paired || (across && !edge->may_cross))
            continue;
        if (across)
            edge->lane.owner = CHROME_ANY_PROCESS;
        sorted[count++] = edge;
    }
    allocate_sort(sorted, count, sizeof(void *), edge_order);
    for (size_t at = 0; at < count;)
        at += pair_lane(&pairing, sorted + at, count - at);
    free(pairing.open);
    free(sorted);
}

void chrome_pair_edges(struct chrome_events *events)
{
    pair_lanes(events, false);
    pair_lanes(events, true);
    for (size_t at = 0; at < events->edge_count; at++) {
        struct chrome_edge *edge = &events->edges[at];
        if (edge->is_paired || edge->lane.kind == CHROME_LANE_SPAN)
            continue;
        edge->slice.end_ns = CHROME_UNFINISHED;
        if (edge->begins)
            chrome_add_slice(events, &edge->slice);
        else
            events->unusable++;
    }
    array_free(events->edges, events->edge_room, sizeof *events->edges);
    events->edges = NULL;
    events->edge_count = events->edge_room = 0;
}
