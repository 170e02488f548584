/* Puts perf's records into the order of time. perf empties one processor's buffer after another, in
 * rounds. So no record is older than all that came two rounds before it. */
#ifndef TTRACE_RECORD_QUEUE_H
#define TTRACE_RECORD_QUEUE_H

#include "cli/input/perf/perf_record.h"

/* The record is gone after the call. */
typedef void perf_record_visitor(void *context, const struct perf_record *record);

/* Set the first two and zero the rest. */
struct record_queue {
    perf_record_visitor *visitor;
    void *context;
    struct queued_record *items;
    size_t count, room, bytes;
    uint64_t latest_ns, settled_ns;
};

/* Keeps a copy. */
void record_queue_add(struct record_queue *queue, const struct perf_record *record);

/* Visits the records that no later one can come before. */
void record_queue_end_round(struct record_queue *queue);

/* Visits the rest, and frees the queue. */
void record_queue_finish(struct record_queue *queue);

#endif
