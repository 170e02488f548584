/* Reads what `perf record` writes, to a file or to a pipe, compressed or not. perf's
 * Documentation/perf.data-file-format.txt describes both forms. */
#ifndef TTRACE_PERF_STREAM_H
#define TTRACE_PERF_STREAM_H

#include "cli/input/base/input_error.h"
#include "cli/input/perf/record_queue.h"

#include <sys/types.h>

/* As read(). It may fail with EAGAIN to say that perf has made a round with nothing to write. */
typedef ssize_t perf_source(void *context, void *buffer, size_t size);

/* Set the first two and zero the rest. Of the samples, the visitor gets those of one event that
 * measures CPU time: a clock, or else the processor's cycles. */
struct perf_stream {
    perf_record_visitor *visitor;
    void *context;
    struct perf_event_attr event; /* that one, from before the first sample is visited */
    bool is_unfinished;           /* perf was killed while it wrote the file */
};

/* Whether the file starts as perf's do. */
bool perf_stream_recognize(int descriptor);

/* Each visits the records in the order of time. After a failure it may have visited some. */
bool perf_stream_read_file(struct perf_stream *stream, int descriptor, struct input_error *error);
bool perf_stream_read_pipe(struct perf_stream *stream, perf_source *source, void *context,
                           struct input_error *error);

#endif
