/* yajl pushes the tokens of one chunk at a time into a queue, from which json_next() takes them. */
#include "cli/input/json_reader.h"

#include "cli/allocate.h"
#include "cli/input/input_limits.h"
#include "common/array.h"

#include <errno.h>
#include <inttypes.h>
#include <stdarg.h>
#include <stdlib.h>
#include <yajl/yajl_parse.h>
#include <zlib.h>

/* The first chunks are small, since most files are only looked at to see what they are. */
enum { FIRST_CHUNK = 1 << 9, LARGEST_CHUNK = 1 << 16 };

struct json_reader {
    gzFile file;
    yajl_handle parser;
    struct input_error *error;
    bool recognized, open_end, ended, failed;

    size_t chunk_size;
    uint64_t size, lines; /* of the chunks before this one */
    uint64_t last_token;  /* `size` at the last token */
    unsigned parsed_depth, taken_depth;
    unsigned skipped_depth; /* tokens at this depth or deeper are dropped; 0 for none */
    bool too_deep, closed_after_comma;
    char *problem; /* what ended the parse, to be told once the queue is empty */

    /* A token lies in the chunk, unless yajl had to unescape it or piece it together. */
    struct json_token *queue;
    size_t queued, taken, queue_room;
    char **copies;
    size_t copy_count;
    unsigned char chunk[LARGEST_CHUNK];
};

bool json_fail(struct json_reader *reader, const char *format, ...)
{
    if (reader->failed)
        return false;

    va_list arguments;
    va_start(arguments, format);
    char *cause = allocate_vprintf(format, arguments);
    va_end(arguments);
    if (reader->recognized)
        input_fail(reader->error, INPUT_UNUSABLE, "%s", cause);
    else
        input_fail(reader->error, INPUT_FOREIGN, "not a trace: %s", cause);
    free(cause);
    reader->failed = reader->ended = true;
    reader->taken = reader->queued;
    return false;
}

bool json_failed(const struct json_reader *reader)
{
    return reader->failed;
}

void json_recognize(struct json_reader *reader)
{
    reader->recognized = true;
}

bool json_recognized(const struct json_reader *reader)
{
    return reader->recognized;
}

void json_allow_open_end(struct json_reader *reader)
{
    reader->open_end = true;
}

/* ---- From yajl to the queue ---- */

static const char *lasting(struct json_reader *reader, const char *text, size_t length)
{
    if (!length || (uintptr_t)text - (uintptr_t)reader->chunk < sizeof reader->chunk)
        return text;
    reader->copies = allocate_next(reader->copies, reader->copy_count, sizeof *reader->copies);
    return reader->copies[reader->copy_count++] = memcpy(allocate(length, 1), text, length);
}

static int push(struct json_reader *reader, enum json_type type, const char *text, size_t length)
{
    reader->last_token = reader->size;
    if (reader->skipped_depth)
        return true;
    if (reader->queued == reader->queue_room &&
        !array_reserve(&reader->queue, &reader->queue_room, reader->queued + 1,
                       sizeof *reader->queue))
        out_of_memory();
    reader->queue[reader->queued++] =
        (struct json_token){type, (uint32_t)length, lasting(reader, text, length)};
    return true;
}

static int on_null(void *reader)
{
    return push(reader, JSON_NULL, "", 0);
}

static int on_boolean(void *reader, int value)
{
    (void)value;
    return push(reader, JSON_BOOLEAN, "", 0);
}

static int on_number(void *reader, const char *text, size_t length)
{
    return push(reader, JSON_NUMBER, text, length);
}

static int on_string(void *reader, const unsigned char *text, size_t length)
{
    return push(reader, JSON_STRING, length ? (const char *)text : "", length);
}

static int on_start(struct json_reader *reader, enum json_type type)
{
    reader->too_deep = ++reader->parsed_depth > LIMIT_NESTING;
    return !reader->too_deep && push(reader, type, "", 0);
}

static int on_array(void *reader)
{
    return on_start(reader, JSON_ARRAY);
}

static int on_object(void *reader)
{
    return on_start(reader, JSON_OBJECT);
}

static int on_end(void *context)
{
    struct json_reader *reader = context;
    if (reader->parsed_depth-- == reader->skipped_depth)
        reader->skipped_depth = 0;
    return push(reader, JSON_END, "", 0);
}

static const yajl_callbacks callbacks = {
    .yajl_null = on_null,
    .yajl_boolean = on_boolean,
    .yajl_number = on_number,
    .yajl_string = on_string,
    .yajl_start_map = on_object,
    .yajl_map_key = on_string,
    .yajl_end_map = on_end,
    .yajl_start_array = on_array,
    .yajl_end_array = on_end,
};

static void empty_queue(struct json_reader *reader)
{
    while (reader->copy_count)
        free(reader->copies[--reader->copy_count]);
    free(reader->copies);
    reader->copies = NULL;
    reader->queued = reader->taken = 0;
}

/* ---- From the file to yajl ---- */

static uint64_t count_lines(const unsigned char *bytes, size_t size)
{
    uint64_t count = 0;
    for (const unsigned char *end = bytes + size; (bytes = memchr(bytes, '\n', end - bytes));
         bytes++)
        count++;
    return count;
}

static bool is_blank(const unsigned char *bytes, size_t size)
{
    for (; size; size--, bytes++)
        if (*bytes != ' ' && *bytes != '\n' && *bytes != '\r' && *bytes != '\t')
            return false;
    return true;
}

static void note_syntax_error(struct json_reader *reader, const unsigned char *bytes, size_t size)
{
    size_t at = yajl_get_bytes_consumed(reader->parser);
    at = at < size ? at : size;
    reader->ended = true;
    if (!reader->queued && !reader->recognized && !reader->parsed_depth) {
        json_fail(reader, "it is not JSON");
        return;
    }
    reader->closed_after_comma =
        reader->parsed_depth == 1 && at && bytes[at - 1] == ']' && is_blank(bytes + at, size - at);

    char *message = (char *)yajl_get_error(reader->parser, false, NULL, 0);
    reader->problem = allocate_printf("bad JSON in line %" PRIu64 ", at byte %" PRIu64 " (%.*s)",
                                      reader->lines + count_lines(bytes, at) + 1, reader->size + at,
                                      (int)strcspn(message, "\n"), message);
    yajl_free_error(reader->parser, (unsigned char *)message);
}

static void parse(struct json_reader *reader, const unsigned char *bytes, size_t size)
{
    if (yajl_parse(reader->parser, bytes, size) == yajl_status_error)
        note_syntax_error(reader, bytes, size);
    reader->lines += count_lines(bytes, size);
    reader->size += size;

    if (reader->too_deep)
        json_fail(reader, "its JSON is nested deeper than the limit of %d levels", LIMIT_NESTING);
    else if (reader->size - reader->last_token > (uint64_t)LIMIT_TOKEN_MIB << 20)
        json_fail(reader, "it has a string longer than the limit of %d MiB", LIMIT_TOKEN_MIB);
    else if (reader->size > (uint64_t)LIMIT_FILE_GIB << 30)
        json_fail(reader, "it is larger than the limit of %d GiB", LIMIT_FILE_GIB);
}

static void parse_first(struct json_reader *reader, size_t size)
{
    static const char byte_order_mark[] = "\xef\xbb\xbf";
    const unsigned char *bytes = reader->chunk;

    if (size >= 2 && (!memcmp(bytes, "\xff\xfe", 2) || !memcmp(bytes, "\xfe\xff", 2))) {
        json_fail(reader, "it is UTF-16 text; save it as UTF-8");
    } else {
        size_t skipped = size >= 3 && !memcmp(bytes, byte_order_mark, 3) ? 3 : 0;
        reader->size = skipped;
        parse(reader, bytes + skipped, size - skipped);
    }
}

static void reach_end(struct json_reader *reader)
{
    int code;
    gzerror(reader->file, &code);
    reader->ended = true;

    if (code == Z_ERRNO) {
        json_recognize(reader); /* It may well be a trace, and must not be skipped as none. */
        json_fail(reader, "%s", strerror(errno));
    } else if (code == Z_BUF_ERROR) {
        json_fail(reader, "its gzip data is cut short");
    } else if (code != Z_OK) {
        json_fail(reader, "its gzip data is damaged");
    } else if (!reader->size) {
        json_fail(reader, "it is empty");
    } else if (!(reader->open_end && reader->parsed_depth == 1) &&
               yajl_complete_parse(reader->parser) != yajl_status_ok) {
        json_fail(reader, "it is cut short: the JSON stops at byte %" PRIu64, reader->size);
    }
}

static void refill(struct json_reader *reader)
{
    empty_queue(reader);
    while (!reader->queued && !reader->ended) {
        int size = gzread(reader->file, reader->chunk, (unsigned)reader->chunk_size);
        if (size <= 0)
            reach_end(reader);
        else if (!reader->size)
            parse_first(reader, (size_t)size);
        else
            parse(reader, reader->chunk, (size_t)size);
        if (reader->chunk_size < LARGEST_CHUNK)
            reader->chunk_size *= 2;
    }
    if (!reader->queued && reader->problem && !(reader->open_end && reader->closed_after_comma))
        json_fail(reader, "%s", reader->problem);
}

/* ---- From the queue to the caller ---- */

struct json_token json_next(struct json_reader *reader)
{
    if (reader->taken == reader->queued) {
        refill(reader);
        if (reader->taken == reader->queued)
            return (struct json_token){JSON_END, 0, ""};
    }
    struct json_token token = reader->queue[reader->taken++];
    reader->taken_depth += token.type == JSON_ARRAY || token.type == JSON_OBJECT;
    reader->taken_depth -= token.type == JSON_END;
    return token;
}

void json_skip(struct json_reader *reader, struct json_token token)
{
    if (token.type != JSON_ARRAY && token.type != JSON_OBJECT)
        return;

    unsigned depth = reader->taken_depth;
    while (reader->taken_depth >= depth && reader->taken < reader->queued)
        json_next(reader);
    if (reader->taken_depth >= depth) {
        reader->skipped_depth = reader->taken_depth = depth;
        json_next(reader);
    }
}

struct json_token json_next_whole(struct json_reader *reader)
{
    struct json_token token = json_next(reader);
    json_skip(reader, token);
    return token;
}

bool json_finish(struct json_reader *reader)
{
    json_next(reader);
    return !reader->failed;
}

struct json_reader *json_open(int descriptor, struct input_error *error)
{
    struct json_reader *reader = allocate(1, sizeof *reader);
    reader->file = allocated(gzdopen(descriptor, "r"));
    reader->parser = allocated(yajl_alloc(&callbacks, NULL, reader));
    reader->error = error;
    reader->chunk_size = FIRST_CHUNK;
    /* profile_intern() mends what is not UTF-8. */
    yajl_config(reader->parser, yajl_dont_validate_strings, 1);
    return reader;
}

void json_close(struct json_reader *reader)
{
    empty_queue(reader);
    array_free(reader->queue, reader->queue_room, sizeof *reader->queue);
    yajl_free(reader->parser);
    gzclose(reader->file);
    free(reader->problem);
    free(reader);
}
