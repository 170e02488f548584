/* The records that perf writes, decoded. The kernel's <linux/perf_event.h> has their layout. */
#ifndef TTRACE_PERF_RECORD_H
#define TTRACE_PERF_RECORD_H

#include <linux/perf_event.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { PERF_REGISTERS = 33, BUILD_ID_BYTES = 20 };

/* The start of a linker's build id, padded with zeros. All zeros if it is not known. */
struct build_id {
    uint8_t bytes[BUILD_ID_BYTES];
};

enum perf_record_kind {
    RECORD_SAMPLE,
    RECORD_MAPPING, /* of code; `data` is the file's path */
    RECORD_NAME,    /* `data` is the thread's new name */
    RECORD_EXEC,    /* likewise */
    RECORD_START,   /* of a thread or a process */
    RECORD_END,     /* of a thread */
    RECORD_LOST,
    RECORD_BUILD_ID, /* for the mappings that give none; `data` is the file's path */
    RECORD_HOST,     /* `data` is its name */
};

enum perf_stack_form {
    STACK_ADDRESS, /* only `address`, which is the kernel's if the sample is */
    STACK_CHAIN,   /* `data` has return addresses, from frame pointers, innermost first */
    STACK_COPY,    /* `data` has the top of the stack, to go with `registers` */
};

struct perf_sample {
    uint64_t period; /* nanoseconds or cycles since the sample before */
    uint64_t address;
    bool in_kernel;
    bool is_copy_full; /* else it ends at the top of the stack, or at a page not yet touched */
    enum perf_stack_form form;
    uint64_t registers[PERF_REGISTERS]; /* as the kernel numbers them */
};

struct perf_mapping {
    uint64_t start, length, offset;
    uint64_t device, inode; /* 0 if not known */
    struct build_id build_id;
};

struct perf_record {
    enum perf_record_kind kind;
    uint32_t pid, tid;
    uint64_t time_ns; /* on perf's clock; 0 for what was there before perf started */
    const void *data; /* a text has its final NUL */
    size_t size;
    union {
        struct perf_sample sample;
        struct perf_mapping mapping;
        struct {
            uint32_t pid, tid;
        } parent;
        uint64_t lost_count;
        struct build_id build_id;
    };
};

/* Bytes that are read from the front. Reading past the end gives zeros, and sets `overrun`. */
struct cursor {
    const uint8_t *at, *end;
    bool overrun;
};

/* Returns where the bytes are, or NULL. */
const void *cursor_take(struct cursor *cursor, uint64_t size);
uint64_t cursor_u64(struct cursor *cursor);
uint32_t cursor_u32(struct cursor *cursor);

/* Which of several events a kernel's record belongs to; 0 if it does not say. Any of the events
 * will do for `event`. */
uint64_t perf_record_event_id(const struct perf_event_attr *event, struct perf_event_header header,
                              struct cursor body);

/* Decodes a kernel's record of this event. False if it is of no use here, or if it is damaged,
 * which leaves `body` overrun. `data` points into the body. */
bool perf_record_decode(const struct perf_event_attr *event, struct perf_event_header header,
                        struct cursor *body, struct perf_record *record);

/* The same for an entry of perf's own list of build ids. */
bool perf_record_decode_build_id(struct perf_event_header header, struct cursor *body,
                                 struct perf_record *record);

#endif
