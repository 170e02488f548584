#include "cli/input/chrome/chrome_events.h"

#include "cli/base/allocate.h"
#include "common/base/array.h"

struct chrome_events chrome_events_empty(void)
{
    return (struct chrome_events){.tracks = RECORD_SET(struct chrome_track), .last_ns = INT64_MIN};
}

void chrome_events_free(struct chrome_events *events)
{
    profile_free(&events->names);
    record_set_free(&events->tracks);
    array_free(events->slices, events->slice_room, sizeof *events->slices);
    array_free(events->edges, events->edge_room, sizeof *events->edges);
}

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
