#include "cli/output/json.h"

#include "cli/base/allocate.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <yajl/yajl_gen.h>

enum { JSON_FORMAT = 1 };

struct json {
    yajl_gen generator;
};

static void json_write(void *stream, const char *bytes, size_t length)
{
    fwrite_unlocked(bytes, 1, length, stream);
}

void json_text(struct json *json, const char *text)
{
    if (text)
        yajl_gen_string(json->generator, (const unsigned char *)text, strlen(text));
}

static struct json *json_open(json_writer *writer, void *context, bool indented)
{
    struct json *json = allocate(1, sizeof *json);

    json->generator = allocated(yajl_gen_alloc(NULL));
    yajl_gen_config(json->generator, yajl_gen_print_callback, writer, context);
    yajl_gen_config(json->generator, yajl_gen_beautify, (int)indented);
    yajl_gen_config(json->generator, yajl_gen_indent_string, "  ");
    json_open_object(json, NULL);
    return json;
}

struct json *json_begin_compact(json_writer *writer, void *context)
{
    return json_open(writer, context, false);
}

struct json *json_begin(void)
{
    struct json *json = json_open(json_write, stdout, true);

    json_text(json, "format");
    yajl_gen_integer(json->generator, JSON_FORMAT);
    return json;
}

void json_end(struct json *json)
{
    json_close_object(json);
    yajl_gen_free(json->generator);
    free(json);
}

static void json_value(struct json *json, const struct field *field)
{
    if (field->type == FIELD_TEXT)
        json_text(json, field->text);
    else if (field->type == FIELD_NUMBER)
        yajl_gen_number(json->generator, field->number, strlen(field->number));
    else if (field->type == FIELD_FLAG)
        yajl_gen_bool(json->generator, field->flag);
    else
        yajl_gen_null(json->generator);
}

void json_values(struct json *json, const struct record *record)
{
    json_open_array(json, NULL);
    for (size_t i = 0; i < record->count; i++)
        json_value(json, &record->fields[i]);
    json_close_array(json);
}

void json_fields(struct json *json, const struct record *record)
{
    for (const struct field *field = record->fields; field < record->fields + record->count;
         field++) {
        json_text(json, field->key);
        json_value(json, field);
    }
}

void json_open_object(struct json *json, const char *key)
{
    json_text(json, key);
    yajl_gen_map_open(json->generator);
}

void json_close_object(struct json *json)
{
    yajl_gen_map_close(json->generator);
}

void json_open_array(struct json *json, const char *key)
{
    json_text(json, key);
    yajl_gen_array_open(json->generator);
}

void json_close_array(struct json *json)
{
    yajl_gen_array_close(json->generator);
}

void json_record(struct json *json, const char *key, const struct record *record)
{
    json_open_object(json, key);
    json_fields(json, record);
    json_close_object(json);
}

void json_texts(struct json *json, const char *key, const char *const *texts, size_t count)
{
    json_open_array(json, key);
    for (size_t i = 0; i < count; i++)
        json_text(json, texts[i]);
    json_close_array(json);
}
