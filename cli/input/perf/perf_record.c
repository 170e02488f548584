#include "cli/input/perf/perf_record.h"

#include <string.h>
#include <sys/sysmacros.h>

/* Newer than some of the kernel headers that we build with. */
enum { FORMAT_LOST = 1 << 4, BRANCH_COUNTERS = 1 << 19, MISC_BUILD_ID_SIZE = 1 << 15 };

const void *cursor_take(struct cursor *cursor, uint64_t size)
{
    const uint8_t *bytes = cursor->at;

    cursor->overrun |= size > (size_t)(cursor->end - bytes);
    if (cursor->overrun)
        return NULL;
    cursor->at += size;
    return bytes;
}

static void copy_from(struct cursor *cursor, void *to, size_t size)
{
    const void *bytes = cursor_take(cursor, size);

    if (bytes)
        memcpy(to, bytes, size);
}

uint64_t cursor_u64(struct cursor *cursor)
{
    uint64_t value = 0;

    copy_from(cursor, &value, sizeof value);
    return value;
}

uint32_t cursor_u32(struct cursor *cursor)
{
    uint32_t value = 0;

    copy_from(cursor, &value, sizeof value);
    return value;
}

static const void *take_words(struct cursor *cursor, uint64_t count, uint64_t words_each)
{
    cursor->overrun |= count > UINT16_MAX;
    return cursor_take(cursor, count * words_each * sizeof(uint64_t));
}

/* Each bit of `fields` stands for a word. */
static void skip_fields(struct cursor *cursor, uint64_t fields)
{
    take_words(cursor, __builtin_popcountll(fields), 1);
}

static void take_text(struct cursor *body, struct perf_record *record)
{
    const uint8_t *end = body->overrun ? NULL : memchr(body->at, '\0', body->end - body->at);

    record->size = end ? (size_t)(end + 1 - body->at) : SIZE_MAX;
    record->data = cursor_take(body, record->size);
}

/* ---- Samples ---- */

static void skip_counters(struct cursor *body, uint64_t format)
{
    uint64_t count = format & PERF_FORMAT_GROUP ? cursor_u64(body) : 1;

    skip_fields(body, format & (PERF_FORMAT_TOTAL_TIME_ENABLED | PERF_FORMAT_TOTAL_TIME_RUNNING));
    take_words(body, count, 1 + __builtin_popcountll(format & (PERF_FORMAT_ID | FORMAT_LOST)));
}

static void skip_branches(struct cursor *body, uint64_t type)
{
    uint64_t count = cursor_u64(body);

    skip_fields(body, type & PERF_SAMPLE_BRANCH_HW_INDEX);
    take_words(body, count, type & BRANCH_COUNTERS ? 4 : 3);
}

/* The program's part of a chain follows the kernel's. */
static void take_chain(struct cursor *body, struct perf_record *record)
{
    uint64_t count = cursor_u64(body);
    const uint8_t *words = take_words(body, count, 1);
    struct cursor chain = {words, body->at, !words};

    while (!chain.overrun && cursor_u64(&chain) != (uint64_t)PERF_CONTEXT_USER)
        ;
    if (!chain.overrun && chain.at < chain.end) {
        record->sample.form = STACK_CHAIN;
        record->data = chain.at;
        record->size = chain.end - chain.at;
    }
}

/* False for a kernel's thread, which has none, and for a 32-bit program. */
static bool take_registers(struct cursor *body, uint64_t mask, uint64_t *registers)
{
    uint64_t abi = cursor_u64(body);

    for (; abi != PERF_SAMPLE_REGS_ABI_NONE && mask; mask &= mask - 1) {
        uint64_t value = cursor_u64(body);

        if (__builtin_ctzll(mask) < PERF_REGISTERS)
            registers[__builtin_ctzll(mask)] = value;
    }
    return abi == PERF_SAMPLE_REGS_ABI_64;
}

static void take_stack_copy(struct cursor *body, struct perf_record *record)
{
    uint64_t room = cursor_u64(body);

    record->sample.form = STACK_COPY;
    record->data = cursor_take(body, room);
    record->size = room ? cursor_u64(body) : 0;
    record->sample.is_copy_full = room && record->size == room;
    body->overrun |= record->size > room;
}

static bool decode_sample(const struct perf_event_attr *event, uint16_t misc, struct cursor *body,
                          struct perf_record *record)
{
    struct perf_sample *sample = &record->sample;
    uint64_t type = event->sample_type;

    record->kind = RECORD_SAMPLE;
    sample->in_kernel = (misc & PERF_RECORD_MISC_CPUMODE_MASK) != PERF_RECORD_MISC_USER;
    skip_fields(body, type & PERF_SAMPLE_IDENTIFIER);
    sample->address = type & PERF_SAMPLE_IP ? cursor_u64(body) : 0;
    if (type & PERF_SAMPLE_TID) {
        record->pid = cursor_u32(body);
        record->tid = cursor_u32(body);
    }
    record->time_ns = type & PERF_SAMPLE_TIME ? cursor_u64(body) : 0;
    skip_fields(
        body, type & (PERF_SAMPLE_ADDR | PERF_SAMPLE_ID | PERF_SAMPLE_STREAM_ID | PERF_SAMPLE_CPU));
    sample->period = type & PERF_SAMPLE_PERIOD ? cursor_u64(body) : event->sample_period;
    if (type & PERF_SAMPLE_READ)
        skip_counters(body, event->read_format);
    if (type & PERF_SAMPLE_CALLCHAIN)
        take_chain(body, record);
    if (type & PERF_SAMPLE_RAW)
        cursor_take(body, cursor_u32(body));
    if (type & PERF_SAMPLE_BRANCH_STACK)
        skip_branches(body, event->branch_sample_type);
    if (type & PERF_SAMPLE_REGS_USER &&
        take_registers(body, event->sample_regs_user, sample->registers) &&
        type & PERF_SAMPLE_STACK_USER)
        take_stack_copy(body, record);
    return true;
}

/* ---- The other records ---- */

/* The fields of a sample that follow them, from `first` on. */
static struct cursor trailer_from(const struct perf_event_attr *event, struct cursor body,
                                  uint64_t first)
{
    static const uint64_t order[] = {PERF_SAMPLE_IDENTIFIER, PERF_SAMPLE_CPU, PERF_SAMPLE_STREAM_ID,
                                     PERF_SAMPLE_ID, PERF_SAMPLE_TIME};
    size_t size = 0;

    for (const uint64_t *field = order; field == order || field[-1] != first; field++)
        size += event->sample_type & *field ? sizeof(uint64_t) : 0;
    if (!event->sample_id_all || !(event->sample_type & first) ||
        size > (size_t)(body.end - body.at))
        size = 0;
    return (struct cursor){body.end - size, body.end, false};
}

uint64_t perf_record_event_id(const struct perf_event_attr *event, struct perf_event_header header,
                              struct cursor body)
{
    uint64_t type = event->sample_type;
    uint64_t field = type & PERF_SAMPLE_IDENTIFIER ? PERF_SAMPLE_IDENTIFIER : PERF_SAMPLE_ID;

    if (header.type != PERF_RECORD_SAMPLE)
        body = trailer_from(event, body, field);
    else if (field == PERF_SAMPLE_ID)
        skip_fields(
            &body, type & (PERF_SAMPLE_IP | PERF_SAMPLE_TID | PERF_SAMPLE_TIME | PERF_SAMPLE_ADDR));
    return type & field ? cursor_u64(&body) : 0;
}

static void keep_build_id(struct build_id *id, size_t size)
{
    if (size < BUILD_ID_BYTES)
        memset(id->bytes + size, 0, BUILD_ID_BYTES - size);
}

static void take_file_identity(struct cursor *body, uint16_t misc, struct perf_mapping *mapping)
{
    if (misc & PERF_RECORD_MISC_MMAP_BUILD_ID) {
        const uint8_t *size = cursor_take(body, sizeof(uint32_t));

        copy_from(body, &mapping->build_id, BUILD_ID_BYTES);
        keep_build_id(&mapping->build_id, size ? *size : 0);
    } else {
        uint32_t major = cursor_u32(body), minor = cursor_u32(body);

        mapping->device = makedev(major, minor);
        mapping->inode = cursor_u64(body);
        cursor_u64(body); /* its generation */
    }
    cursor_u64(body); /* protection and flags */
}

static bool decode_mapping(struct perf_event_header header, struct cursor *body,
                           struct perf_record *record)
{
    record->kind = RECORD_MAPPING;
    record->pid = cursor_u32(body);
    record->tid = cursor_u32(body);
    record->mapping.start = cursor_u64(body);
    record->mapping.length = cursor_u64(body);
    record->mapping.offset = cursor_u64(body);
    if (header.type == PERF_RECORD_MMAP2)
        take_file_identity(body, header.misc, &record->mapping);
    take_text(body, record);
    return (header.misc & PERF_RECORD_MISC_CPUMODE_MASK) == PERF_RECORD_MISC_USER &&
           !(header.misc & PERF_RECORD_MISC_MMAP_DATA);
}

static bool decode_name(uint16_t misc, struct cursor *body, struct perf_record *record)
{
    record->kind = misc & PERF_RECORD_MISC_COMM_EXEC ? RECORD_EXEC : RECORD_NAME;
    record->pid = cursor_u32(body);
    record->tid = cursor_u32(body);
    take_text(body, record);
    return true;
}

static bool decode_task(struct perf_event_header header, struct cursor *body,
                        struct perf_record *record)
{
    record->kind = header.type == PERF_RECORD_FORK ? RECORD_START : RECORD_END;
    record->pid = cursor_u32(body);
    record->parent.pid = cursor_u32(body);
    record->tid = cursor_u32(body);
    record->parent.tid = cursor_u32(body);
    /* perf makes up such a start for each thread that it finds running. */
    return !(header.misc & PERF_RECORD_MISC_FORK_EXEC);
}

static bool decode_loss(struct cursor *body, struct perf_record *record)
{
    record->kind = RECORD_LOST;
    cursor_u64(body); /* the event's id */
    record->lost_count = cursor_u64(body);
    return true;
}

static bool decode(const struct perf_event_attr *event, struct perf_event_header header,
                   struct cursor *body, struct perf_record *record)
{
    switch (header.type) {
    case PERF_RECORD_SAMPLE:
        return decode_sample(event, header.misc, body, record);
    case PERF_RECORD_MMAP:
    case PERF_RECORD_MMAP2:
        return decode_mapping(header, body, record);
    case PERF_RECORD_COMM:
        return decode_name(header.misc, body, record);
    case PERF_RECORD_FORK:
    case PERF_RECORD_EXIT:
        return decode_task(header, body, record);
    case PERF_RECORD_LOST:
        return decode_loss(body, record);
    default:
        return false;
    }
}

bool perf_record_decode(const struct perf_event_attr *event, struct perf_event_header header,
                        struct cursor *body, struct perf_record *record)
{
    struct cursor time = trailer_from(event, *body, PERF_SAMPLE_TIME);

    memset(record, 0, sizeof *record);
    record->time_ns = cursor_u64(&time);

    bool is_useful = decode(event, header, body, record);
    body->overrun |= is_useful && record->time_ns > INT64_MAX;
    return is_useful && !body->overrun;
}

bool perf_record_decode_build_id(struct perf_event_header header, struct cursor *body,
                                 struct perf_record *record)
{
    *record = (struct perf_record){.kind = RECORD_BUILD_ID};
    cursor_u32(body); /* the machine's pid */
    copy_from(body, &record->build_id, BUILD_ID_BYTES);

    const uint8_t *size = cursor_take(body, sizeof(uint32_t));
    if (size && header.misc & MISC_BUILD_ID_SIZE)
        keep_build_id(&record->build_id, *size);
    take_text(body, record);
    return !body->overrun;
}
