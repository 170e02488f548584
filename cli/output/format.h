/* --format, and the records that JSON and CSV are both written from. All goes to stdout. */
#ifndef TTRACE_FORMAT_H
#define TTRACE_FORMAT_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum format { FORMAT_TABLE, FORMAT_JSON, FORMAT_CSV };

/* An option's setter for an `enum format`, and its help. */
void format_set(void *field, const char *value);
#define FORMAT_HELP "table (the default), json or csv"

struct field {
    const char *key;
    enum { FIELD_NULL, FIELD_TEXT, FIELD_LITERAL } type;
    const char *text;
    char literal[32]; /* a number or a truth value, as both formats spell it */
};

/* Named values in order. It points to its keys and texts. */
struct record {
    struct field fields[16];
    size_t count;
};

/* NULL, PROFILE_UNKNOWN and NaN are null. */
void record_text(struct record *record, const char *key, const char *text);
void record_count(struct record *record, const char *key, uint64_t count);
void record_difference(struct record *record, const char *key, uint64_t from, uint64_t to);
void record_real(struct record *record, const char *key, double value);
void record_flag(struct record *record, const char *key, bool flag);

void csv_print_keys(const struct record *record);

/* Text is escaped as for a terminal, and gets a ' before it if a spreadsheet would run it. */
void csv_print_values(const struct record *record);

struct json;

/* Opens the outermost object, with the format's version in it; json_end() closes and frees it. */
struct json *json_begin(void);
void json_end(struct json *json);

/* As json_begin(), but with no version and no white space, and for `writer` in place of stdout. */
typedef void json_writer(void *context, const char *bytes, size_t length);
struct json *json_begin_compact(json_writer *writer, void *context);

/* These add to the open array: a text, and an array of the record's values. */
void json_text(struct json *json, const char *text);
void json_values(struct json *json, const struct record *record);

/* Adds the fields to the open object. */
void json_fields(struct json *json, const struct record *record);

/* `key` is NULL in an array. */
void json_open_object(struct json *json, const char *key);
void json_close_object(struct json *json);
void json_open_array(struct json *json, const char *key);
void json_close_array(struct json *json);
void json_record(struct json *json, const char *key, const struct record *record);
void json_texts(struct json *json, const char *key, const char *const *texts, size_t count);

#endif
