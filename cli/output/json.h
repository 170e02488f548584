/* Writes JSON, on stdout unless it is given a writer. */
#ifndef TTRACE_JSON_H
#define TTRACE_JSON_H

#include "cli/output/record.h"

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
