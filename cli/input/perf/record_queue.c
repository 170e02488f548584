#include "cli/input/perf/record_queue.h"

#include "cli/base/allocate.h"

#include <stdlib.h>
#include <string.h>

/* A file with no marks between its rounds is cut into rounds of this size. */
enum { MOST_BYTES = 256 << 20 };

struct queued_record {
    uint64_t time_ns;
    struct perf_record *record; /* followed by its data */
};

static int time_order(const void *left, const void *right)
{
    return ARRAY_COMPARE(((const struct queued_record *)left)->time_ns,
                         ((const struct queued_record *)right)->time_ns);
}

static void visit_until(struct record_queue *queue, uint64_t time_ns)
{
    size_t done = 0;

    allocate_sort(queue->items, queue->count, sizeof *queue->items, time_order);
    for (; done < queue->count && queue->items[done].time_ns <= time_ns; done++) {
        queue->visitor(queue->context, queue->items[done].record);
        free(queue->items[done].record);
    }
    queue->count -= done;
    if (done)
        memmove(queue->items, queue->items + done, queue->count * sizeof *queue->items);
}

void record_queue_add(struct record_queue *queue, const struct perf_record *record)
{
    struct perf_record *copy = allocated(malloc(sizeof *copy + record->size));

    *copy = *record;
    copy->data = record->size ? memcpy(copy + 1, record->data, record->size) : copy + 1;
    if (!array_reserve(&queue->items, &queue->room, queue->count + 1, sizeof *queue->items))
        out_of_memory();
    queue->items[queue->count++] = (struct queued_record){record->time_ns, copy};
    if (record->time_ns > queue->latest_ns)
        queue->latest_ns = record->time_ns;
    queue->bytes += sizeof *copy + record->size;
    if (queue->bytes > MOST_BYTES)
        record_queue_end_round(queue);
}

void record_queue_end_round(struct record_queue *queue)
{
    visit_until(queue, queue->settled_ns);
    queue->settled_ns = queue->latest_ns;
    queue->bytes = 0;
}

void record_queue_finish(struct record_queue *queue)
{
    visit_until(queue, UINT64_MAX);
    array_free(queue->items, queue->room, sizeof *queue->items);
}
