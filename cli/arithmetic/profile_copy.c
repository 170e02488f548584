#include "cli/arithmetic/profile_copy.h"

#include "cli/base/allocate.h"
#include "common/profile/schema.h"

#include <stdlib.h>
#include <string.h>

static const uint32_t *indices_for(const struct profile_map *map,
                                   const struct schema_column *column)
{
    if (column->type == COLUMN_ROW)
        return map->tables[column->table];
    return column->type == COLUMN_STRING ? map->strings : NULL;
}

bool profile_map_row(const struct profile_map *map, enum profile_table table, void *row)
{
    for (size_t at = 0; at < profile_schema[table].column_count; at++) {
        const struct schema_column *column = &profile_schema[table].columns[at];
        const uint32_t *indices = indices_for(map, column);
        uint64_t index = indices ? column_get(column, row) : COLUMN_NULL;
        if (index == COLUMN_NULL)
            continue;
        index = indices[index];
        if (index == NO_COUNTERPART)
            return false;
        column_set(column, row, index);
    }
    return true;
}

/* `wanted` has a flag for each row, or is NULL for all. */
static void copy_table(struct profile *to, const struct profile *from, struct profile_map *map,
                       enum profile_table table, const bool *wanted)
{
    size_t count, size = profile_schema[table].row_size;
    const char *rows = profile_rows(from, table, &count);

    for (size_t index = 0; index < count; index++) {
        union schema_row row;
        memcpy(&row, rows + index * size, size);
        bool is_copied = (!wanted || wanted[index]) && profile_map_row(map, table, &row);
        map->tables[table][index] = is_copied ? profile_add_row(to, table, &row) : NO_COUNTERPART;
    }
    if (to->failed)
        out_of_memory();
}

struct profile_map profile_map_names(struct profile *to, const struct profile *from)
{
    struct profile_map map = {.strings = allocate(profile_string_count(from), sizeof(uint32_t))};

    for (enum profile_table table = 0; table < PROFILE_TABLE_COUNT; table++) {
        size_t count;
        profile_rows(from, table, &count);
        map.tables[table] = allocate(count, sizeof(uint32_t));
    }
    for (profile_string string = 0; string < profile_string_count(from); string++) {
        const char *text = profile_text(from, string);
        map.strings[string] = profile_intern_text(to, text);
    }
    copy_table(to, from, &map, PROFILE_TABLE(sites), NULL);
    return map;
}

void profile_map_free(struct profile_map *map)
{
    free(map->strings);
    for (enum profile_table table = 0; table < PROFILE_TABLE_COUNT; table++)
        free(map->tables[table]);
}

void profile_copy(struct profile *to, const struct profile *from, const bool *wanted)
{
    struct profile_map map = profile_map_names(to, from);

    for (enum profile_table table = 0; table < PROFILE_TABLE_COUNT; table++)
        if (table != PROFILE_TABLE(sites))
            copy_table(to, from, &map, table, table == PROFILE_TABLE(processes) ? wanted : NULL);
    profile_map_free(&map);
}

/* `dropped` may be NULL. */
static void compact_table(struct profile *profile, struct profile_map *map,
                          enum profile_table table, const bool *dropped)
{
    size_t count, kept = 0, size = profile_schema[table].row_size;
    char *rows = (char *)profile_rows(profile, table, &count);

    map->tables[table] = allocate(count, sizeof(uint32_t));
    for (size_t index = 0; index < count; index++) {
        char *row = rows + index * size;
        bool is_kept = !(dropped && dropped[index]) && profile_map_row(map, table, row);

        map->tables[table][index] = is_kept ? (uint32_t)kept : NO_COUNTERPART;
        if (is_kept)
            memmove(rows + kept++ * size, row, size);
    }
    profile_shorten(profile, table, kept);
}

static bool is_changed_by(const struct profile_map *map, enum profile_table table)
{
    for (size_t at = 0; at < profile_schema[table].column_count; at++)
        if (indices_for(map, &profile_schema[table].columns[at]))
            return true;
    return false;
}

void profile_drop_rows(struct profile *profile, enum profile_table table, const bool *dropped)
{
    struct profile_map map = {0};

    compact_table(profile, &map, table, dropped);
    while (++table < PROFILE_TABLE_COUNT)
        if (is_changed_by(&map, table))
            compact_table(profile, &map, table, NULL);
    profile_map_free(&map);
}
