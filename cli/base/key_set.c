#include "cli/base/key_set.h"

#include "cli/base/allocate.h"

#include <string.h>

static uint32_t index_of(const struct key_set *set, const struct key *member)
{
    return member ? (uint32_t)(member - key_set_at(set, 0)) : KEY_ABSENT;
}

uint32_t key_set_find(const struct key_set *set, const struct key *key)
{
    return index_of(set, record_set_find(&set->members, key));
}

uint32_t key_set_add(struct key_set *set, const struct key *key)
{
    /* Set here, so that a set needs no initializer. */
    set->members.size = set->members.key_size = sizeof *key;
    return index_of(set, allocated(record_set_get(&set->members, key)));
}

uint32_t key_set_put(struct key_set *set, const struct key *key, void *array_pointer,
                     const void *fresh, size_t size)
{
    size_t count = key_set_count(set);
    uint32_t index = key_set_add(set, key);
    char *array;

    if (index == count) {
        memcpy((void *)&array, array_pointer, sizeof array);
        array = allocate_next(array, count, size);
        memcpy(array + count * size, fresh, size);
        memcpy(array_pointer, (const void *)&array, sizeof array);
    }
    return index;
}

void key_set_free(struct key_set *set)
{
    record_set_free(&set->members);
}
