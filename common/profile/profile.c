#include "common/profile/profile.h"

#include "common/base/array.h"
#include "common/base/hash_index.h"
#include "common/base/memory.h"
#include "common/base/utf8.h"

#include <string.h>

#define REPLACEMENT "\xef\xbf\xbd"
enum { REPLACEMENT_SIZE = sizeof REPLACEMENT - 1 };

/* Keeps every index below PROFILE_NO_PARENT, and the hash indices' positions in range. */
#define MOST_ITEMS (UINT32_MAX - 1)

struct profile_storage {
#define ROOM(table, noun) size_t noun##_room;
    PROFILE_TABLES(ROOM)
    struct hash_index site_index, string_index;
    char *text; /* the strings but the empty one, end to end, each with its NUL */
    size_t text_size, text_room;
    size_t *starts; /* in `text`, of string 1 and up */
    size_t start_count, start_room;
};

void profile_free(struct profile *profile)
{
    struct profile_storage *storage = profile->storage;
    if (storage) {
#define FREE(table, noun) array_free(profile->table, storage->noun##_room, sizeof *profile->table);
        PROFILE_TABLES(FREE)
        array_free(storage->text, storage->text_room, 1);
        array_free(storage->starts, storage->start_room, sizeof *storage->starts);
        hash_index_free(&storage->site_index);
        hash_index_free(&storage->string_index);
        memory_resize(storage, sizeof *storage, 0);
    }
    *profile = (struct profile){0};
}

static uint32_t fail(struct profile *profile)
{
    profile->failed = true;
    return 0;
}

static bool has_storage(struct profile *profile)
{
    if (!profile->storage)
        profile->storage = memory_resize(NULL, 0, sizeof *profile->storage);
    return profile->storage;
}

/* ---- Strings ---- */

/* `to` has room for REPLACEMENT_SIZE times the length. Returns the length of the copy. Each
 * character is checked after it is copied, since the text may be in a live recording. */
static size_t copy_as_utf8(char *to, const char *text, size_t length)
{
    char *end = to + REPLACEMENT_SIZE * length;
    char *from = memcpy(end - length, text, length), *next = to;

    while (from < end) {
        size_t size = utf8_character_size((unsigned char *)from, (size_t)(end - from));
        if (!size) {
            from++;
            memcpy(next, REPLACEMENT, REPLACEMENT_SIZE);
            next += REPLACEMENT_SIZE;
        }
        while (size--)
            *next++ = *from++;
    }
    return (size_t)(next - to);
}

/* 0 if there is no such string. */
static profile_string find_string(const struct profile_storage *storage, const char *text,
                                  size_t length, uint32_t hash)
{
    struct hash_search search = hash_index_search(&storage->string_index, hash);

    for (uint32_t at; hash_index_next(&storage->string_index, &search, &at);) {
        size_t start = storage->starts[at];
        size_t end = at + 1 < storage->start_count ? storage->starts[at + 1] : storage->text_size;
        if (end - start == length + 1 && !memcmp(storage->text + start, text, length))
            return at + 1;
    }
    return 0;
}

/* Makes a string of the `length` bytes that lie just past the others, unless there is one. */
static profile_string keep_string(struct profile *profile, size_t length)
{
    struct profile_storage *storage = profile->storage;
    char *text = storage->text + storage->text_size;
    uint32_t hash = hash_bytes(text, length);
    profile_string found = find_string(storage, text, length, hash);
    if (found)
        return found;

    size_t count = storage->start_count;
    if (count == MOST_ITEMS ||
        !array_reserve(&storage->starts, &storage->start_room, count + 1, sizeof(size_t)) ||
        !hash_index_add(&storage->string_index, hash, (uint32_t)count))
        return fail(profile);
    text[length] = '\0';
    storage->starts[count] = storage->text_size;
    storage->text_size += length + 1;
    return (profile_string)++storage->start_count;
}

profile_string profile_intern(struct profile *profile, const char *text, size_t length)
{
    if (!length)
        return 0;
    if (length > SIZE_MAX / 8 || !has_storage(profile))
        return fail(profile);

    struct profile_storage *storage = profile->storage;
    profile_string found = find_string(storage, text, length, hash_bytes(text, length));
    if (found)
        return found;

    /* The text may be part of one of the profile's own, which are about to move. */
    size_t own = (uintptr_t)text - (uintptr_t)storage->text;
    size_t room = storage->text_size + REPLACEMENT_SIZE * length + 1;
    if (!array_reserve(&storage->text, &storage->text_room, room, 1))
        return fail(profile);
    if (own < storage->text_size)
        text = storage->text + own;
    return keep_string(profile, copy_as_utf8(storage->text + storage->text_size, text, length));
}

profile_string profile_intern_text(struct profile *profile, const char *text)
{
    return text ? profile_intern(profile, text, strlen(text)) : 0;
}

const char *profile_text(const struct profile *profile, profile_string string)
{
    return string ? profile->storage->text + profile->storage->starts[string - 1] : "";
}

size_t profile_string_count(const struct profile *profile)
{
    return profile->storage ? profile->storage->start_count + 1 : 1;
}

/* ---- Tables ---- */

/* `items` is the address of the table's pointer. */
static uint32_t append(struct profile *profile, void *items, size_t *count, size_t *room,
                       const void *item, size_t size)
{
    if (*count == MOST_ITEMS || !array_reserve(items, room, *count + 1, size))
        return fail(profile);

    char *table;
    memcpy(&table, items, sizeof table);
    memcpy(table + *count * size, item, size);
    return (uint32_t)(*count)++;
}

/* The item is passed by value, since the caller's may be in the table that moves. */
#define APPEND(profile, table, noun, item)                                                         \
    (has_storage(profile) ? append(profile, &(profile)->table, &(profile)->noun##_count,           \
                                   &(profile)->storage->noun##_room,                               \
                                   (struct profile_##noun[]){*(item)}, sizeof *(item))             \
                          : fail(profile))

_Static_assert(sizeof(struct profile_site) == 8 * sizeof(uint32_t), "sites are compared as bytes");

uint32_t profile_add_site(struct profile *profile, const struct profile_site *row)
{
    if (!has_storage(profile))
        return fail(profile);

    struct hash_index *index = &profile->storage->site_index;
    struct hash_search search = hash_index_search(index, hash_bytes(row, sizeof *row));
    for (uint32_t at; hash_index_next(index, &search, &at);)
        if (!memcmp(&profile->sites[at], row, sizeof *row))
            return at;

    uint32_t added = APPEND(profile, sites, site, row);
    return !profile->failed && hash_index_add(index, search.hash, added) ? added : fail(profile);
}

#define DEFINE_ADD(table, noun)                                                                    \
    uint32_t profile_add_##noun(struct profile *profile, const struct profile_##noun *row)         \
    {                                                                                              \
        return APPEND(profile, table, noun, row);                                                  \
    }

DEFINE_ADD(processes, process)
DEFINE_ADD(threads, thread)
DEFINE_ADD(spans, span)
DEFINE_ADD(nodes, node)
DEFINE_ADD(waits, wait)
DEFINE_ADD(stretches, stretch)
DEFINE_ADD(rules, rule)
DEFINE_ADD(latencies, latency)
DEFINE_ADD(buckets, bucket)
DEFINE_ADD(slow_calls, slow_call)
DEFINE_ADD(slow_parts, slow_part)
DEFINE_ADD(events, event)

uint32_t profile_add_row(struct profile *profile, enum profile_table table, const void *row)
{
    switch (table) {
#define ADD_CASE(table, noun)                                                                      \
    case PROFILE_TABLE(table):                                                                     \
        return profile_add_##noun(profile, row);
        PROFILE_TABLES(ADD_CASE)
    default:
        return fail(profile);
    }
}

const char *profile_rows(const struct profile *profile, enum profile_table table, size_t *count)
{
    switch (table) {
#define ROWS_CASE(table, noun)                                                                     \
    case PROFILE_TABLE(table):                                                                     \
        *count = profile->noun##_count;                                                            \
        return (const char *)profile->table;
        PROFILE_TABLES(ROWS_CASE)
    default:
        *count = 0;
        return NULL;
    }
}

void profile_shorten(struct profile *profile, enum profile_table table, size_t count)
{
#define COUNT_ADDRESS(table, noun) &profile->noun##_count,
    size_t *counts[] = {PROFILE_TABLES(COUNT_ADDRESS)};

    *counts[table] = count;
}

const struct profile_process *profile_find_process(const struct profile *profile,
                                                   const struct profile_process *process)
{
    for (size_t index = 0; process->id && index < profile->process_count; index++)
        if (profile->processes[index].id == process->id)
            return &profile->processes[index];
    return NULL;
}
