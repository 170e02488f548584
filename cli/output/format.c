#include "cli/output/format.h"

#include "cli/base/allocate.h"
#include "cli/base/options.h"
#include "cli/base/text.h"
#include "common/profile.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <yajl/yajl_gen.h>

enum { JSON_FORMAT = 1 };

void format_set(void *field, const char *value)
{
    static const char *const names[] = {
        [FORMAT_TABLE] = "table", [FORMAT_JSON] = "json", [FORMAT_CSV] = "csv"};

    *(enum format *)field = option_choose("--format", value, names, sizeof names / sizeof *names);
}

static struct field *add_field(struct record *record, const char *key)
{
    if (record->count == sizeof record->fields / sizeof *record->fields)
        abort();
    record->fields[record->count] = (struct field){.key = key};
    return &record->fields[record->count++];
}

__attribute__((format(printf, 4, 5))) static void
add_literal(struct record *record, const char *key, bool known, const char *format, ...)
{
    struct field *field = add_field(record, key);
    va_list arguments;

    if (!known)
        return;
    field->type = FIELD_LITERAL;
    va_start(arguments, format);
    vsnprintf(field->literal, sizeof field->literal, format, arguments);
    va_end(arguments);
}

void record_text(struct record *record, const char *key, const char *text)
{
    struct field *field = add_field(record, key);

    field->type = text ? FIELD_TEXT : FIELD_NULL;
    field->text = text;
}

void record_count(struct record *record, const char *key, uint64_t count)
{
    add_literal(record, key, count != PROFILE_UNKNOWN, "%" PRIu64, count);
}

void record_difference(struct record *record, const char *key, uint64_t from, uint64_t to)
{
    add_literal(record, key, true, "%s%" PRIu64, to < from ? "-" : "",
                to < from ? from - to : to - from);
}

void record_real(struct record *record, const char *key, double value)
{
    add_literal(record, key, isfinite(value), "%.6g", value);
}

void record_flag(struct record *record, const char *key, bool flag)
{
    add_literal(record, key, true, "%s", flag ? "true" : "false");
}

void csv_print_keys(const struct record *record)
{
    for (size_t i = 0; i < record->count; i++)
        printf("%s%s", i ? "," : "", record->fields[i].key);
    putchar('\n');
}

static void csv_print_text(const char *raw)
{
    char *text = text_escape(raw), first = text[strspn(text, " ")];
    /* Some spreadsheets split at a semicolon too, and would run what follows it. */
    const char *quote = strpbrk(text, ",\";") ? "\"" : "";

    printf("%s%s", quote, first && strchr("=+-@", first) ? "'" : "");
    for (const char *at = text; *at; at++) {
        if (*at == '"')
            putchar('"');
        putchar(*at);
    }
    fputs(quote, stdout);
    free(text);
}

void csv_print_values(const struct record *record)
{
    for (size_t i = 0; i < record->count; i++) {
        if (i)
            putchar(',');
        if (record->fields[i].type == FIELD_TEXT)
            csv_print_text(record->fields[i].text);
        else
            fputs(record->fields[i].literal, stdout);
    }
    putchar('\n');
}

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
    else if (field->type == FIELD_LITERAL)
        yajl_gen_number(json->generator, field->literal, strlen(field->literal));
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
