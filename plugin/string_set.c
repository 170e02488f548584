#include "plugin/string_set.h"

#include "common/base/array.h"
#include "plugin/heap.h"

#include <stdlib.h>
#include <string.h>

uint32_t string_set_take(struct string_set *set, char *text)
{
    struct hash_search search = hash_index_search(&set->index, hash_text(text));

    for (uint32_t at; hash_index_next(&set->index, &search, &at);) {
        if (!strcmp(set->items[at], text)) {
            free(text);
            return at;
        }
    }
    if (!array_reserve(&set->items, &set->room, set->count + 1, sizeof text) ||
        !hash_index_add(&set->index, search.hash, (uint32_t)set->count))
        out_of_memory();
    set->items[set->count] = text;
    return (uint32_t)set->count++;
}

bool string_set_take_new(struct string_set *set, char *text)
{
    size_t count = set->count;
    return string_set_take(set, text) == count;
}

void string_set_free(struct string_set *set)
{
    for (size_t i = 0; i < set->count; i++)
        free(set->items[i]);
    array_free(set->items, set->room, sizeof *set->items);
    hash_index_free(&set->index);
}
