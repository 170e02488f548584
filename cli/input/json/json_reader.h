/* Reads JSON, gzipped or not, a token at a time and in constant memory. The first failure sticks:
 * from then on every token is JSON_END, which ends every loop. */
#ifndef TTRACE_JSON_READER_H
#define TTRACE_JSON_READER_H

#include "cli/input/base/input_error.h"

#include <stddef.h>
#include <stdint.h>
#include <string.h>

enum json_type {
    JSON_END, /* of an array, an object or the input */
    JSON_ARRAY,
    JSON_OBJECT,
    JSON_STRING, /* a key too */
    JSON_NUMBER,
    JSON_NULL,
    JSON_BOOLEAN,
};

/* The text of a string or a number has no NUL at its end, and lasts until the next token. */
struct json_token {
    enum json_type type;
    uint32_t length;
    const char *text;
};

/* The tokens that are ready. All else is private to json_reader.c. */
struct json_reader {
    struct json_token *next, *end;
};

/* Takes the descriptor over. Failures are INPUT_FOREIGN until json_recognize() is called. */
struct json_reader *json_open(int descriptor, struct input_error *error);
void json_close(struct json_reader *reader);

/* The file has proved to be a trace; or, with json_doubt(), it only seemed to be. */
void json_recognize(struct json_reader *reader);
void json_doubt(struct json_reader *reader);
bool json_recognized(const struct json_reader *reader);

/* From here on the outermost array may end in a comma, and need not be closed. */
void json_allow_open_end(struct json_reader *reader);

/* For json_next(): makes at least one token ready. */
void json_refill(struct json_reader *reader);

static inline struct json_token json_next(struct json_reader *reader)
{
    if (reader->next == reader->end)
        json_refill(reader);
    return *reader->next++;
}

/* Gives the next item of an array, or key of an object. False at its end. */
static inline bool json_more(struct json_reader *reader, struct json_token *token)
{
    *token = json_next(reader);
    return token->type != JSON_END;
}

/* Passes over the rest of the innermost array or object. */
void json_skip(struct json_reader *reader);

/* The next value. If it is an array or an object, its inside is passed over. */
static inline struct json_token json_next_whole(struct json_reader *reader)
{
    struct json_token token = json_next(reader);
    if (token.type == JSON_ARRAY || token.type == JSON_OBJECT)
        json_skip(reader);
    return token;
}

/* Passes over the value of the key that was just read from the outermost object. It may be a string
 * of any length. */
void json_pass_member(struct json_reader *reader);

/* Reads to the end of the file. False if anything has failed. */
bool json_finish(struct json_reader *reader);

/* Unless there has been a failure already, this is it. Returns false. */
__attribute__((format(printf, 2, 3))) bool json_fail(struct json_reader *reader, const char *format,
                                                     ...);
bool json_failed(const struct json_reader *reader);

static inline bool json_is(struct json_token token, const char *text)
{
    return token.length == strlen(text) && !memcmp(token.text, text, strlen(text));
}

#endif
