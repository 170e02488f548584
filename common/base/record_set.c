#include "common/base/record_set.h"

#include "common/base/array.h"

#include <string.h>

static void *find(const struct record_set *set, const void *key, uint32_t hash)
{
    struct hash_search search = hash_index_search(&set->index, hash);

    for (uint32_t at; hash_index_next(&set->index, &search, &at);) {
        char *record = (char *)set->records + at * set->size;
        if (!memcmp(record, key, set->key_size))
            return record;
    }
    return NULL;
}

void *record_set_find(const struct record_set *set, const void *key)
{
    return find(set, key, hash_bytes(key, set->key_size));
}

void *record_set_get(struct record_set *set, const void *key)
{
    uint32_t hash = hash_bytes(key, set->key_size);
    void *record = find(set, key, hash);
    if (record)
        return record;

    if (set->count == UINT32_MAX ||
        !array_reserve(&set->records, &set->room, set->count + 1, set->size) ||
        !hash_index_add(&set->index, hash, (uint32_t)set->count))
        return NULL;
    return memcpy((char *)set->records + set->count++ * set->size, key, set->key_size);
}

void *record_set_put(struct record_set *set, const void *record)
{
    size_t known = set->count;
    void *found = record_set_get(set, record);

    return found && set->count > known ? memcpy(found, record, set->size) : found;
}

void record_set_free(struct record_set *set)
{
    array_free(set->records, set->room, set->size);
    hash_index_free(&set->index);
    set->records = NULL;
    set->count = set->room = 0;
}
