#include "cli/base/key_set.h"

#include "cli/base/allocate.h"

#include <stdlib.h>
#include <string.h>

static uint32_t find(const struct key_set *set, const struct key *key, uint32_t hash)
{
    struct hash_search search = hash_index_search(&set->index, hash);

    for (uint32_t at; hash_index_next(&set->index, &search, &at);) {
        if (memcmp(&set->keys[at], key, sizeof *key) == 0)
            return at;
    }
    return KEY_ABSENT;
}

uint32_t key_set_find(const struct key_set *set, const struct key *key)
{
    return find(set, key, hash_bytes(key, sizeof *key));
}

uint32_t key_set_add(struct key_set *set, const struct key *key)
{
    uint32_t hash = hash_bytes(key, sizeof *key), index = find(set, key, hash);

    if (index != KEY_ABSENT)
        return index;
    if (set->count == KEY_ABSENT || !hash_index_add(&set->index, hash, set->count))
        out_of_memory();
    set->keys = allocate_next(set->keys, set->count, sizeof *set->keys);
    set->keys[set->count] = *key;
    return set->count++;
}

void key_set_free(struct key_set *set)
{
    free(set->keys);
    hash_index_free(&set->index);
    *set = (struct key_set){0};
}
