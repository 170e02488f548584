#include "cli/input/own/trace_tables.h"

#include "cli/base/allocate.h"
#include "cli/input/input_limits.h"
#include "cli/input/json/json_number.h"
#include "common/trace/trace_format.h"
#include "common/trace/trace_writer.h"

#include <inttypes.h>

/* The keys that must be there, numbered on from the tables. */
enum { KEY_STRINGS = TRACE_TABLE_COUNT, KEY_FORMAT, KEY_COUNT };

union row {
    struct profile_process process;
    struct profile_site site;
    struct profile_thread thread;
    struct profile_span span;
    struct profile_node node;
};

static const char *key_name(unsigned key)
{
    return key == KEY_FORMAT ? "format" : key == KEY_STRINGS ? "strings" : trace_tables[key].key;
}

static uint64_t highest_value(enum trace_type type)
{
    switch (type) {
    case TRACE_FLAG:
        return 1;
    case TRACE_SITE_KIND:
        return PROFILE_SITE_SPAN;
    case TRACE_NODE_KIND:
        return PROFILE_SAMPLED;
    case TRACE_RANK:
        return INT32_MAX;
    default:
        return type >= TRACE_U64 ? UINT64_MAX : UINT32_MAX;
    }
}

static void set_column(const struct trace_column *column, void *row, uint64_t value)
{
    char *field = (char *)row + column->offset;

    if (column->type == TRACE_FLAG)
        *(bool *)field = value;
    else if (column->type >= TRACE_U64)
        *(uint64_t *)field = value;
    else
        memcpy(field, &(uint32_t){(uint32_t)value}, sizeof(uint32_t));
}

static bool read_column(struct json_reader *reader, const struct trace_column *column, void *row)
{
    struct json_token token = json_next(reader);
    enum trace_type type = column->type;
    uint64_t value = TRACE_NULL;

    if (token.type == JSON_NULL) {
        if (type != TRACE_PARENT && type != TRACE_RANK && type != TRACE_CALLS)
            return false;
    } else if (!json_unsigned(token, &value) || value > highest_value(type)) {
        return false;
    }
    set_column(column, row, value);
    return true;
}

static bool read_row(struct json_reader *reader, const struct trace_table *table, union row *row)
{
    memset(row, 0, table->row_size);
    for (size_t column = 0; column < table->column_count; column++)
        if (!read_column(reader, &table->columns[column], row))
            return false;
    while (json_next_whole(reader).type != JSON_END)
        continue;
    return true;
}

static uint32_t add_row(struct profile *profile, enum trace_table_id table, const union row *row)
{
    switch (table) {
    case TRACE_PROCESSES:
        return profile_add_process(profile, &row->process);
    case TRACE_SITES:
        return profile_add_site(profile, &row->site);
    case TRACE_THREADS:
        return profile_add_thread(profile, &row->thread);
    case TRACE_SPANS:
        return profile_add_span(profile, &row->span);
    default:
        return profile_add_node(profile, &row->node);
    }
}

/* An item that repeats an earlier one gets that one's index, and so is refused. */
static bool read_item(struct json_reader *reader, struct json_token token, unsigned key,
                      struct profile *profile, uint32_t index)
{
    if (key == KEY_STRINGS)
        return token.type == JSON_STRING &&
               profile_intern(profile, token.text, token.length) == index;

    union row row;
    return token.type == JSON_ARRAY && read_row(reader, &trace_tables[key], &row) &&
           add_row(profile, key, &row) == index;
}

static bool read_list(struct json_reader *reader, unsigned key, struct profile *profile)
{
    struct json_token token;

    for (uint32_t index = 0; json_more(reader, &token); index++) {
        if (index == LIMIT_ROWS)
            return json_fail(reader, "it has more %s than the limit of %d", key_name(key),
                             LIMIT_ROWS);
        if (read_item(reader, token, key, profile, index))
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

bool trace_tables_read(struct json_reader *reader, struct profile *profile, bool processes_only)
{
    bool seen[KEY_COUNT] = {false}, seen_any = false;

    for (struct json_token name; json_more(reader, &name);) {
        unsigned key = read_key(reader, name);
        if (key == KEY_COUNT)
            continue;
        if (seen[key])
            return json_fail(reader, "damaged: ttrace.%s is there twice", key_name(key));
        seen[key] = seen_any = true;
        if (key != KEY_FORMAT && !read_list(reader, key, profile))
            return false;
        if (processes_only && key == TRACE_PROCESSES)
            return true;
    }
    for (unsigned key = KEY_COUNT; seen_any && key--;)
        if (!seen[key])
            return json_fail(reader, "damaged: ttrace.%s is missing, or not %s", key_name(key),
                             key == KEY_FORMAT ? "a version number" : "an array");
    return seen_any && !json_failed(reader);
}
