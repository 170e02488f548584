/* yajl pushes the tokens of one chunk at a time into a queue, from which json_next() takes them. */
#include "cli/input/json/json_reader.h"

#include "cli/base/allocate.h"
#include "cli/input/base/input_limits.h"
#include "cli/input/json/string_dropper.h"

#include <errno.h>
#include <stdarg.h>
#include <stdlib.h>
#include <yajl/yajl_parse.h>
#include <zlib.h>

/* The first chunks are small, since most files are only looked at to see what they are. */
enum { FIRST_CHUNK = 1 << 9, LARGEST_CHUNK = 1 << 14 };

struct stream {
    struct json_reader ready;
    gzFile file;
    yajl_handle parser;
    struct input_error *error;
    bool recognized, open_end, ended, failed;

    size_t chunk_size;
    uint64_t size, lines; /* of the chunks before this one */
    uint64_t last_token;  /* `size` at the last token */
    unsigned depth;
    unsigned skipped_depth; /* tokens are dropped until this depth is left; 0 for none */
    char *syntax_error;     /* to be told once the queue is empty */
    bool closed_after_comma;

    const unsigned char *parsed, *parsed_end; /* the last bytes that yajl had */
    const unsigned char *after_key;           /* among them, the outermost object's last key */
    struct string_dropper dropper;

    /* A token lies in the chunk, unless yajl had to unescape it or piece it together. */
    char **copies;
    size_t copy_count;
    unsigned char chunk[LARGEST_CHUNK];
    struct json_token *queue; /* for a token in each byte of the chunk, and one from before it */
};

static struct stream *stream_of(const struct json_reader *reader)
{
    return (struct stream *)reader;
}

bool json_fail(struct json_reader *reader, const char *format, ...)
{
    struct stream *stream = stream_of(reader);
    if (stream->failed)
        return false;

    va_list arguments;
    va_start(arguments, format);
    char *cause = allocate_vprintf(format, arguments);
    va_end(arguments);
    if (stream->recognized)
        input_fail(stream->error, INPUT_UNUSABLE, "%s", cause);
    else
        input_fail(stream->error, INPUT_FOREIGN, "not a trace: %s", cause);
    free(cause);
    stream->failed = stream->ended = true;
    reader->next = reader->end = stream->queue;
    return false;
}

bool json_failed(const struct json_reader *reader)
{
    return stream_of(reader)->failed;
}

void json_recognize(struct json_reader *reader)
{
    stream_of(reader)->recognized = true;
}

void json_doubt(struct json_reader *reader)
{
    stream_of(reader)->recognized = false;
}

bool json_recognized(const struct json_reader *reader)
{
    return stream_of(reader)->recognized;
}

void json_allow_open_end(struct json_reader *reader)
{
    stream_of(reader)->open_end = true;
}

/* ---- From yajl to the queue ---- */

static int push(struct stream *stream, enum json_type type, const char *text, size_t length)
{
    stream->last_token = stream->size;
    if (!stream->skipped_depth)
        *stream->ready.end++ = (struct json_token){type, (uint32_t)length, text};
    return true;
}

__attribute__((noinline)) static int push_copy(struct stream *stream, enum json_type type,
                                               const char *text, size_t length)
{
    char *copy = allocate(length, 1);
    stream->copies = allocate_next(stream->copies, stream->copy_count, sizeof *stream->copies);
    stream->copies[stream->copy_count++] = length ? memcpy(copy, text, length) : copy;
    return push(stream, type, copy, length);
}

static int push_text(struct stream *stream, enum json_type type, const char *text, size_t length)
{
    if ((uintptr_t)text - (uintptr_t)stream->chunk >= LARGEST_CHUNK && !stream->skipped_depth)
        return push_copy(stream, type, text, length);
    return push(stream, type, text, length);
}

static int on_null(void *stream)
{
    return push(stream, JSON_NULL, "", 0);
}

static int on_boolean(void *stream, int value)
{
    (void)value;
    return push(stream, JSON_BOOLEAN, "", 0);
}

static int on_number(void *stream, const char *text, size_t length)
{
    return push_text(stream, JSON_NUMBER, text, length);
}

static int on_string(void *stream, const unsigned char *text, size_t length)
{
    return push_text(stream, JSON_STRING, (const char *)text, length);
}

static int on_key(void *context, const unsigned char *text, size_t length)
{
    struct stream *stream = context;

    if (stream->depth == 1)
        stream->after_key = stream->parsed + yajl_get_bytes_consumed(stream->parser);
    return on_string(stream, text, length);
}

static int on_start(struct stream *stream, enum json_type type)
{
    return ++stream->depth <= LIMIT_NESTING && push(stream, type, "", 0);
}

static int on_array(void *stream)
{
    return on_start(stream, JSON_ARRAY);
}

static int on_object(void *stream)
{
    return on_start(stream, JSON_OBJECT);
}

static int on_end(void *context)
{
    struct stream *stream = context;
    if (stream->depth-- == stream->skipped_depth)
        stream->skipped_depth = 0;
    return push(stream, JSON_END, "", 0);
}

static const yajl_callbacks callbacks = {
    .yajl_null = on_null,
    .yajl_boolean = on_boolean,
    .yajl_number = on_number,
    .yajl_string = on_string,
    .yajl_start_map = on_object,
    .yajl_map_key = on_key,
    .yajl_end_map = on_end,
    .yajl_start_array = on_array,
    .yajl_end_array = on_end,
};

static void empty_queue(struct stream *stream)
{
    while (stream->copy_count)
        free(stream->copies[--stream->copy_count]);
    free(stream->copies);
    stream->copies = NULL;
    stream->ready.next = stream->ready.end = stream->queue;
}

static bool has_tokens(const struct stream *stream)
{
    return stream->ready.end != stream->queue;
}

/* ---- From the file to yajl ---- */

static uint64_t count_lines(const unsigned char *bytes, size_t size)
{
    const unsigned char *end = bytes + size;
    uint64_t count = 0;

    for (; (bytes = memchr(bytes, '\n', (size_t)(end - bytes))); bytes++)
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

static void note_syntax_error(struct stream *stream, const unsigned char *bytes, size_t size)
{
    if (!has_tokens(stream) && !stream->recognized && !stream->depth) {
        bool is_perf = size >= strlen("PERFILE") && !memcmp(bytes, "PERFILE", strlen("PERFILE"));

        json_fail(&stream->ready,
                  is_perf ? "perf's data is read only from a plain file; unpack or save it first"
                          : "it is not JSON in UTF-8");
        return;
    }
    size_t at = yajl_get_bytes_consumed(stream->parser);
    at = at < size ? at : size;
    stream->ended = true;
    stream->closed_after_comma =
        stream->depth == 1 && at && bytes[at - 1] == ']' && is_blank(bytes + at, size - at);

    char *message = (char *)yajl_get_error(stream->parser, false, NULL, 0);
    stream->syntax_error =
        allocate_printf("bad JSON in line %" PRIu64 ", near byte %" PRIu64 " (%.*s)",
                        stream->lines + count_lines(bytes, at) + 1, stream->size + at,
                        (int)strcspn(message, "\n"), message);
    yajl_free_error(stream->parser, (unsigned char *)message);
}

static void parse(struct stream *stream, const unsigned char *bytes, size_t size)
{
    struct json_reader *reader = &stream->ready;

    stream->parsed = bytes;
    stream->parsed_end = bytes + size;
    if (yajl_parse(stream->parser, bytes, size) == yajl_status_error)
        note_syntax_error(stream, bytes, size);
    stream->lines += count_lines(bytes, size);
    stream->size += size;

    if (stream->depth > LIMIT_NESTING)
        json_fail(reader, "its JSON is nested deeper than the limit of %d levels", LIMIT_NESTING);
    else if (stream->size - stream->last_token > (uint64_t)LIMIT_TOKEN_MIB << 20)
        json_fail(reader, "it has a string longer than the limit of %d MiB", LIMIT_TOKEN_MIB);
    else if (stream->size > (uint64_t)LIMIT_FILE_GIB << 30)
        json_fail(reader, "it is larger than the limit of %d GiB", LIMIT_FILE_GIB);
}

static void parse_first(struct stream *stream, size_t size)
{
    static const char byte_order_mark[] = "\xef\xbb\xbf";
    const unsigned char *bytes = stream->chunk;

    stream->size = size >= 3 && !memcmp(bytes, byte_order_mark, 3) ? 3 : 0;
    parse(stream, bytes + stream->size, size - stream->size);
}

static void parse_next(struct stream *stream, size_t size)
{
    size_t kept = string_dropper_filter(&stream->dropper, stream->chunk, size);

    stream->size += size - kept;
    stream->last_token += size - kept;
    parse(stream, stream->chunk, kept);
}

static void reach_end(struct stream *stream)
{
    struct json_reader *reader = &stream->ready;
    int code;

    gzerror(stream->file, &code);
    stream->ended = true;
    if (code != Z_OK)
        json_recognize(reader); /* It may well be a trace, and must not be skipped as none. */
    if (code == Z_ERRNO) {
        json_fail(reader, "%s", strerror(errno));
    } else if (code == Z_BUF_ERROR) {
        json_fail(reader, "its gzip data is cut short");
    } else if (code != Z_OK) {
        json_fail(reader, "its gzip data is damaged");
    } else if (!stream->size) {
        json_fail(reader, "it is empty");
    } else if (!(stream->open_end && stream->depth == 1) &&
               yajl_complete_parse(stream->parser) != yajl_status_ok) {
        json_fail(reader, "it is cut short: the JSON stops at byte %" PRIu64, stream->size);
    }
}

static void read_chunk(struct stream *stream)
{
    if (stream->chunk_size < LARGEST_CHUNK) {
        stream->chunk_size = stream->chunk_size ? 2 * stream->chunk_size : FIRST_CHUNK;
        free(stream->queue);
        stream->queue = allocate(stream->chunk_size + 1, sizeof *stream->queue);
        empty_queue(stream);
    }
    int size = gzread(stream->file, stream->chunk, (unsigned)stream->chunk_size);
    if (size <= 0)
        reach_end(stream);
    else if (!stream->size)
        parse_first(stream, (size_t)size);
    else
        parse_next(stream, (size_t)size);
}

/* ---- From the queue to the caller ---- */

void json_refill(struct json_reader *reader)
{
    struct stream *stream = stream_of(reader);

    empty_queue(stream);
    while (!has_tokens(stream) && !stream->ended)
        read_chunk(stream);
    if (has_tokens(stream))
        return;
    if (stream->syntax_error && !(stream->open_end && stream->closed_after_comma))
        json_fail(reader, "%s", stream->syntax_error);
    *reader->end++ = (struct json_token){JSON_END, 0, ""};
}

void json_skip(struct json_reader *reader)
{
    unsigned open = 1;

    for (; open && reader->next < reader->end; reader->next++) {
        open += reader->next->type == JSON_ARRAY || reader->next->type == JSON_OBJECT;
        open -= reader->next->type == JSON_END;
    }
    if (open) {
        stream_of(reader)->skipped_depth = stream_of(reader)->depth - open + 1;
        json_next(reader);
    }
}

void json_pass_member(struct json_reader *reader)
{
    struct stream *stream = stream_of(reader);

    if (reader->next == reader->end && !stream->ended) {
        stream->dropper.state = DROPPER_BEFORE_VALUE;
        string_dropper_follow(&stream->dropper, stream->after_key,
                              (size_t)(stream->parsed_end - stream->after_key));
    }
    json_next_whole(reader);
}

bool json_finish(struct json_reader *reader)
{
    json_next(reader);
    return !json_failed(reader);
}

struct json_reader *json_open(int descriptor, struct input_error *error)
{
    struct stream *stream = allocate(1, sizeof *stream);

    stream->file = allocated(gzdopen(descriptor, "r"));
    stream->parser = allocated(yajl_alloc(&callbacks, NULL, stream));
    stream->error = error;
    /* profile_intern() mends what is not UTF-8. */
    yajl_config(stream->parser, yajl_dont_validate_strings, 1);
    return &stream->ready;
}

void json_close(struct json_reader *reader)
{
    struct stream *stream = stream_of(reader);

    empty_queue(stream);
    yajl_free(stream->parser);
    gzclose(stream->file);
    free(stream->queue);
    free(stream->syntax_error);
    free(stream);
}
