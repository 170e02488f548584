#include "cli/input/perf/perf_stream.h"

#include "cli/base/allocate.h"
#include "common/base/record_set.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#include <zstd.h>

#define MAGIC "PERFILE2"

enum { BUFFER_BYTES = 256 << 10, MOST_SECTION_BYTES = 64 << 20 };

/* The records that perf adds to the kernel's. */
enum {
    TYPE_EVENT = 64,
    TYPE_TRACING_DATA = 66,
    TYPE_BUILD_ID = 67,
    TYPE_END_OF_ROUND = 68,
    TYPE_HARDWARE_TRACE = 71,
    TYPE_FEATURE = 80,
    TYPE_COMPRESSED = 81,
    TYPE_COMPRESSED_PADDED = 83,
};

enum { FEATURE_BUILD_IDS = 2, FEATURE_HOST = 3, FEATURE_FOLDER = 24 };

struct section {
    uint64_t offset, size;
};

/* A pipe's header ends after `size`. */
struct file_header {
    char magic[8];
    uint64_t size, event_size;
    struct section events, data, unused;
    uint64_t features;
};

/* Whole records, and then the start of another. */
struct buffer {
    uint8_t bytes[BUFFER_BYTES];
    size_t used;
    uint64_t to_skip; /* of what follows a record without being part of it */
};

struct event_id {
    uint64_t key;
    size_t event;
};

struct reader {
    struct perf_stream *stream;
    struct input_error *error;
    struct perf_event_attr *events;
    size_t event_count;
    struct record_set ids;
    struct record_queue queue;
    ZSTD_DStream *decompressor;
    struct buffer read, decompressed;
};

static bool damaged(struct reader *reader, const char *part)
{
    return input_fail(reader->error, INPUT_UNUSABLE, "damaged: perf's %s cannot be read", part);
}

static bool cut_short(struct reader *reader)
{
    return input_fail(reader->error, INPUT_UNUSABLE, "this file of perf's is cut short");
}

/* ---- Events ---- */

/* How well an event measures CPU time; 0 for not at all. Cycles need a rate to become time. */
static int event_worth(const struct perf_event_attr *event)
{
    uint32_t kind = (uint32_t)event->config; /* The other half names a kind of core. */

    if (!event->sample_period)
        return 0;
    if (event->type == PERF_TYPE_SOFTWARE)
        return kind == PERF_COUNT_SW_CPU_CLOCK ? 3 : kind == PERF_COUNT_SW_TASK_CLOCK ? 2 : 0;
    return event->type == PERF_TYPE_HARDWARE && kind == PERF_COUNT_HW_CPU_CYCLES && event->freq;
}

/* Takes a perf_event_attr of any version from the cursor. */
static void add_event(struct reader *reader, struct cursor *bytes)
{
    struct cursor start = *bytes;

    cursor_u32(&start);
    uint32_t size = cursor_u32(&start);
    const void *given = cursor_take(bytes, size);

    reader->events = allocate_next(reader->events, reader->event_count, sizeof *reader->events);
    struct perf_event_attr *event = &reader->events[reader->event_count++];
    if (given)
        memcpy(event, given, size < sizeof *event ? size : sizeof *event);
    if (event_worth(event) > event_worth(&reader->stream->event))
        reader->stream->event = *event;
}

static void add_event_ids(struct reader *reader, struct cursor ids)
{
    for (uint64_t id; id = cursor_u64(&ids), !ids.overrun;) {
        struct event_id *entry = allocated(record_set_get(&reader->ids, &id));
        entry->event = reader->event_count - 1;
    }
}

static bool check_events(struct reader *reader)
{
    const uint64_t needed = PERF_SAMPLE_TID | PERF_SAMPLE_TIME;
    const struct perf_event_attr *event = &reader->stream->event;

    if (event_worth(event) && (event->sample_type & needed) == needed)
        return true;
    return input_fail(reader->error, INPUT_UNUSABLE,
                      "perf did not sample CPU time here; record with 'perf record -e cpu-clock "
                      "--call-graph dwarf', or use 'ttrace run --perf'");
}

static const struct perf_event_attr *event_of(const struct reader *reader,
                                              struct perf_event_header header, struct cursor body)
{
    uint64_t id = perf_record_event_id(reader->events, header, body);
    const struct event_id *entry = record_set_find(&reader->ids, &id);

    return &reader->events[entry ? entry->event : 0];
}

/* ---- Records ---- */

static bool take_kernel_record(struct reader *reader, struct perf_event_header header,
                               struct cursor body)
{
    struct perf_record record;

    if (!check_events(reader))
        return false;

    const struct perf_event_attr *event = event_of(reader, header, body);
    if (header.type == PERF_RECORD_SAMPLE &&
        event_worth(event) < event_worth(&reader->stream->event))
        return true;
    if (perf_record_decode(event, header, &body, &record))
        record_queue_add(&reader->queue, &record);
    return !body.overrun || damaged(reader, "records");
}

static void take_build_id(struct reader *reader, struct perf_event_header header,
                          struct cursor body)
{
    struct perf_record record;

    if (perf_record_decode_build_id(header, &body, &record))
        record_queue_add(&reader->queue, &record);
}

/* False if the cursor does not start with a whole record. */
static bool next_record(struct cursor *records, struct perf_event_header *header,
                        struct cursor *body)
{
    size_t left = records->end - records->at;

    *header = (struct perf_event_header){.size = sizeof *header};
    if (left >= sizeof *header)
        memcpy(header, records->at, sizeof *header);
    if (header->size < sizeof *header || header->size > left)
        return false;
    *body = (struct cursor){records->at + sizeof *header, records->at + header->size, false};
    records->at = body->end;
    return true;
}

static void take_feature(struct reader *reader, uint64_t feature, struct cursor bytes)
{
    struct perf_event_header header;

    if (feature == FEATURE_HOST) {
        struct perf_record record = {.kind = RECORD_HOST, .size = cursor_u32(&bytes)};

        record.data = cursor_take(&bytes, record.size);
        if (record.data && memchr(record.data, '\0', record.size))
            record_queue_add(&reader->queue, &record);
    }
    for (struct cursor body; feature == FEATURE_BUILD_IDS && next_record(&bytes, &header, &body);)
        take_build_id(reader, header, body);
}

static bool take_records(struct reader *reader, struct buffer *buffer);

/* One compressed stream runs through all such records, and a record may span two. */
static bool decompress(struct reader *reader, const void *bytes, size_t size)
{
    struct buffer *buffer = &reader->decompressed;
    ZSTD_inBuffer input = {bytes, size, 0};

    if (!reader->decompressor)
        reader->decompressor = allocated(ZSTD_createDStream());
    for (bool more = true; more;) {
        ZSTD_outBuffer output = {buffer->bytes, BUFFER_BYTES, buffer->used};

        if (!bytes || ZSTD_isError(ZSTD_decompressStream(reader->decompressor, &output, &input)))
            return damaged(reader, "compressed records");
        more = input.pos < input.size || output.pos == output.size;
        buffer->used = output.pos;
        if (!take_records(reader, buffer))
            return false;
    }
    return true;
}

static bool take_record(struct reader *reader, struct buffer *buffer,
                        struct perf_event_header header, struct cursor body)
{
    uint64_t number;

    switch (header.type) {
    case TYPE_EVENT:
        add_event(reader, &body);
        add_event_ids(reader, body);
        return !body.overrun || damaged(reader, "list of events");
    case TYPE_TRACING_DATA:
        buffer->to_skip = cursor_u32(&body);
        return true;
    case TYPE_HARDWARE_TRACE:
        buffer->to_skip = cursor_u64(&body);
        return true;
    case TYPE_BUILD_ID:
        take_build_id(reader, header, body);
        return true;
    case TYPE_END_OF_ROUND:
        record_queue_end_round(&reader->queue);
        return true;
    case TYPE_FEATURE:
        number = cursor_u64(&body);
        take_feature(reader, number, body);
        return true;
    case TYPE_COMPRESSED:
    case TYPE_COMPRESSED_PADDED:
        if (buffer == &reader->decompressed)
            return damaged(reader, "compressed records");
        number = header.type == TYPE_COMPRESSED ? (size_t)(body.end - body.at) : cursor_u64(&body);
        return decompress(reader, cursor_take(&body, number), number);
    default:
        return header.type > TYPE_EVENT || take_kernel_record(reader, header, body);
    }
}

/* Leaves what is not a whole record yet. */
static bool take_records(struct reader *reader, struct buffer *buffer)
{
    struct cursor records = {buffer->bytes, buffer->bytes + buffer->used, false}, body;
    struct perf_event_header header;

    for (;;) {
        size_t left = records.end - records.at;
        size_t skipped = buffer->to_skip < left ? buffer->to_skip : left;

        records.at += skipped;
        buffer->to_skip -= skipped;
        if (!next_record(&records, &header, &body))
            break;
        if (!take_record(reader, buffer, header, body))
            return false;
    }
    buffer->used = records.end - records.at;
    memmove(buffer->bytes, records.at, buffer->used);
    return header.size >= sizeof header || damaged(reader, "records");
}

static bool read_records(struct reader *reader, perf_source *source, void *context)
{
    struct buffer *buffer = &reader->read;

    for (ssize_t size;
         (size = source(context, buffer->bytes + buffer->used, BUFFER_BYTES - buffer->used));) {
        if (size < 0 && errno != EAGAIN)
            return input_fail(reader->error, INPUT_UNUSABLE, "%s", strerror(errno));
        if (size < 0)
            record_queue_end_round(&reader->queue);
        else
            buffer->used += size;
        if (!take_records(reader, buffer))
            return false;
    }
    if (buffer->used && !reader->stream->is_unfinished)
        return cut_short(reader);
    return check_events(reader);
}

/* ---- Files ---- */

struct file_part {
    int descriptor;
    struct section left;
};

static ssize_t read_part(void *context, void *buffer, size_t size)
{
    struct file_part *part = context;
    ssize_t got = pread(part->descriptor, buffer, size < part->left.size ? size : part->left.size,
                        (off_t)part->left.offset);

    if (got > 0)
        part->left = (struct section){part->left.offset + got, part->left.size - got};
    return got;
}

/* The caller frees `at`. The cursor is overrun if the file does not have the section. */
static struct cursor load_section(int descriptor, struct section section)
{
    size_t size = section.size <= MOST_SECTION_BYTES ? section.size : 0;
    uint8_t *bytes = allocate(size, 1);
    ssize_t got = pread(descriptor, bytes, size, (off_t)section.offset);

    return (struct cursor){bytes, bytes + size, got < 0 || (size_t)got != section.size};
}

static struct section take_section(struct cursor *cursor)
{
    uint64_t offset = cursor_u64(cursor);

    return (struct section){offset, cursor_u64(cursor)};
}

static bool read_events(struct reader *reader, int descriptor, struct section section)
{
    struct cursor loaded = load_section(descriptor, section), events = loaded;

    while (!events.overrun && events.at < events.end) {
        add_event(reader, &events);

        struct cursor ids = load_section(descriptor, take_section(&events));
        add_event_ids(reader, ids);
        free((void *)ids.at);
    }
    free((void *)loaded.at);
    return !events.overrun || damaged(reader, "list of events");
}

/* After the records there is a section for each bit of `features`. */
static bool read_features(struct reader *reader, int descriptor, const struct file_header *header)
{
    struct section list = {header->data.offset + header->data.size,
                           __builtin_popcountll(header->features) * sizeof(struct section)};
    struct cursor loaded = load_section(descriptor, list), sections = loaded;

    for (int feature = 0; feature <= FEATURE_HOST; feature++) {
        if (!(header->features >> feature & 1))
            continue;

        struct cursor bytes = load_section(descriptor, take_section(&sections));
        take_feature(reader, feature, bytes);
        sections.overrun |= bytes.overrun;
        free((void *)bytes.at);
    }
    free((void *)loaded.at);
    return !sections.overrun || cut_short(reader);
}

static bool read_file(struct reader *reader, int descriptor)
{
    struct file_header header = {0};
    ssize_t got = pread(descriptor, &header, sizeof header, 0);

    if (header.size == offsetof(struct file_header, event_size))
        return read_records(reader, read_part,
                            &(struct file_part){descriptor, {header.size, UINT64_MAX}});
    if (got != sizeof header)
        return cut_short(reader);
    if (header.features >> FEATURE_FOLDER & 1)
        return input_fail(reader->error, INPUT_UNUSABLE,
                          "perf wrote this in several files; record without --threads");
    if (!read_events(reader, descriptor, header.events))
        return false;

    /* perf fills in the size when it ends. */
    reader->stream->is_unfinished = !header.data.size;
    if (reader->stream->is_unfinished)
        header.data.size = UINT64_MAX;
    else if (!read_features(reader, descriptor, &header))
        return false;
    return read_records(reader, read_part, &(struct file_part){descriptor, header.data});
}

bool perf_stream_recognize(int descriptor)
{
    char magic[sizeof MAGIC - 1];

    return pread(descriptor, magic, sizeof magic, 0) == sizeof magic &&
           !memcmp(magic, MAGIC, sizeof magic);
}

static struct reader *start_reader(struct perf_stream *stream, struct input_error *error)
{
    struct reader *reader = allocate(1, sizeof *reader);

    reader->stream = stream;
    reader->error = error;
    reader->ids = RECORD_SET(struct event_id);
    reader->queue = (struct record_queue){.visitor = stream->visitor, .context = stream->context};
    return reader;
}

static void finish_reader(struct reader *reader)
{
    record_queue_finish(&reader->queue);
    record_set_free(&reader->ids);
    ZSTD_freeDStream(reader->decompressor);
    free(reader->events);
    free(reader);
}

bool perf_stream_read_file(struct perf_stream *stream, int descriptor, struct input_error *error)
{
    struct reader *reader = start_reader(stream, error);
    bool read = read_file(reader, descriptor);

    finish_reader(reader);
    return read;
}

bool perf_stream_read_pipe(struct perf_stream *stream, perf_source *source, void *context,
                           struct input_error *error)
{
    struct reader *reader = start_reader(stream, error);

    reader->read.to_skip = offsetof(struct file_header, event_size);

    bool read = read_records(reader, source, context);
    finish_reader(reader);
    return read;
}
