#include "cli/output/record.h"

#include "common/base/array.h"
#include "common/profile/profile.h"

#include <inttypes.h>
#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

static struct field *add_field(struct record *record, const char *key)
{
    if (record->count == ARRAY_COUNT(record->fields))
        abort();
    record->fields[record->count] = (struct field){.key = key};
    return &record->fields[record->count++];
}

__attribute__((format(printf, 4, 5))) static void add_number(struct record *record, const char *key,
                                                             bool known, const char *format, ...)
{
    struct field *field = add_field(record, key);
    va_list arguments;

    if (!known)
        return;
    field->type = FIELD_NUMBER;
    va_start(arguments, format);
    vsnprintf(field->number, sizeof field->number, format, arguments);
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
    add_number(record, key, count != PROFILE_UNKNOWN, "%" PRIu64, count);
}

void record_difference(struct record *record, const char *key, uint64_t from, uint64_t to)
{
    add_number(record, key, true, "%s%" PRIu64, to < from ? "-" : "",
               to < from ? from - to : to - from);
}

void record_real(struct record *record, const char *key, double value)
{
    add_number(record, key, isfinite(value), "%.6g", value);
}

void record_flag(struct record *record, const char *key, bool flag)
{
    struct field *field = add_field(record, key);

    field->type = FIELD_FLAG;
    field->flag = flag;
}
