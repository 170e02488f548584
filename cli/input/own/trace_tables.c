#include "cli/input/own/trace_tables.h"

#include "cli/base/allocate.h"
#include "cli/input/base/input_limits.h"
#include "cli/input/json/json_number.h"
#include "common/profile/schema.h"
#include "common/trace/trace_format.h"

#include <inttypes.h>

/* The other keys, numbered on from the tables. */
enum { KEY_STRINGS = PROFILE_TABLE_COUNT, KEY_FORMAT, KEY_COUNT };

static const char *key_name(unsigned key)
{
    return key == KEY_FORMAT ? "format" : key == KEY_STRINGS ? "strings" : profile_schema[key].name;
}

/* Moves `ns` by a signed number. */
static bool read_difference(struct json_token token, uint64_t *ns)
{
    bool is_negative = token.type == JSON_NUMBER && *token.text == '-';
    uint64_t size;

    if (is_negative)
        token = (struct json_token){JSON_NUMBER, token.length - 1, token.text + 1};
    if (!json_unsigned(token, &size))
        return false;
    return is_negative ? !__builtin_sub_overflow(*ns, size, ns)
                       : !__builtin_add_overflow(*ns, size, ns);
}

/* `last_ns` is the table's latest start or end so far. */
static bool read_column(struct json_token token, const struct schema_column *column, void *row,
                        uint64_t *last_ns)
{
    uint64_t value = COLUMN_NULL;
    bool valid = column->nullable;

    if (column->type == COLUMN_START || column->type == COLUMN_END) {
        valid = read_difference(token, last_ns);
        value = *last_ns;
    } else if (token.type != JSON_NULL) {
        valid = json_unsigned(token, &value) && value <= column_highest(column);
    }
    if (valid)
        column_set(column, row, value);
    return valid;
}

static bool read_row(struct json_reader *reader, const struct schema_table *table, void *row,
                     uint64_t *last_ns)
{
    size_t count = 0;

    memset(row, 0, table->row_size);
    for (struct json_token token; (token = json_next_whole(reader)).type != JSON_END; count++)
        if (count < table->column_count &&
            !read_column(token, &table->columns[count], row, last_ns))
            return false;
    if (count < table->required_columns)
        return false;
    for (; count < table->column_count; count++)
        column_set(&table->columns[count], row, column_default(&table->columns[count], row));
    return true;
}

/* Returns the item's index. One that repeats an earlier one gets that one's, and a bad one gets
 * UINT32_MAX. */
static uint32_t read_item(struct json_reader *reader, struct json_token token, unsigned key,
                          struct profile *profile, uint64_t *last_ns)
{
    union schema_row row;

    if (key == KEY_STRINGS && token.type == JSON_STRING)
        return profile_intern(profile, token.text, token.length);
    if (key != KEY_STRINGS && token.type == JSON_ARRAY &&
        read_row(reader, &profile_schema[key], &row, last_ns))
        return profile_add_row(profile, key, &row);
    return UINT32_MAX;
}

static bool read_list(struct json_reader *reader, unsigned key, struct profile *profile)
{
    struct json_token token;
    uint64_t last_ns = 0;

    for (uint32_t index = 0; json_more(reader, &token); index++) {
        if (index == LIMIT_ROWS)
            return json_fail(reader, "it has more %s than the limit of %d", key_name(key),
                             LIMIT_ROWS);
        if (read_item(reader, token, key, profile, &last_ns) == index)
            continue;
        if (profile->failed)
            out_of_memory();
        return json_fail(reader, "damaged: ttrace.%s[%" PRIu32 "] is not valid", key_name(key),
                         index);
    }
    return !json_failed(reader);
}

/* Reads a key and the start of its value. KEY_COUNT, with all of the value read, if the key is
 * unknown or the value is not of its type. */
static unsigned read_key(struct json_reader *reader, struct json_token name)
{
    unsigned key = 0;
    while (key < KEY_COUNT && !json_is(name, key_name(key)))
        key++;

    struct json_token value = json_next(reader);
    uint64_t format;
    if (key < KEY_FORMAT && value.type == JSON_ARRAY)
        return key;
    if (key == KEY_FORMAT && json_unsigned(value, &format) && format) {
        if (format > TRACE_FORMAT)
            json_fail(reader, "the trace " NEWER_FORMAT, format);
        return key;
    }
    if (value.type == JSON_ARRAY || value.type == JSON_OBJECT)
        json_skip(reader);
    return KEY_COUNT;
}

bool trace_tables_read(struct json_reader *reader, enum read_extent extent, struct profile *profile,
                       bool *has_events)
{
    bool seen[KEY_COUNT] = {false}, seen_any = false;

    for (struct json_token name; json_more(reader, &name);) {
        unsigned key = read_key(reader, name);
        if (key == KEY_COUNT)
            continue;
        if (seen[key])
            return json_fail(reader, "damaged: ttrace.%s is there twice", key_name(key));
        seen[key] = seen_any = true;
        if ((key == PROFILE_TABLE(events) || key == PROFILE_TABLE(stretches)) &&
            extent != READ_TIMELINE)
            json_skip(reader);
        else if (key != KEY_FORMAT && !read_list(reader, key, profile))
            return false;
        if (extent == READ_IDENTITY && key == PROFILE_TABLE(processes))
            return true;
    }
    *has_events = seen[PROFILE_TABLE(events)];
    for (unsigned key = KEY_COUNT; seen_any && key--;)
        if (!seen[key] && (key >= KEY_STRINGS || profile_schema[key].required))
            return json_fail(reader, "damaged: ttrace.%s is missing, or not %s", key_name(key),
                             key == KEY_FORMAT ? "a version number" : "an array");
    return seen_any && !json_failed(reader);
}
