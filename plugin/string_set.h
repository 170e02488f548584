/* Keeps one copy of each text, numbered from 0 in the order of their first coming. */
#ifndef TTRACE_STRING_SET_H
#define TTRACE_STRING_SET_H

#include "common/base/hash_index.h"

/* All zeros is an empty set. */
struct string_set {
    char **items;
    size_t count, room;
    struct hash_index index;
};

/* Takes over `text`, which is on the heap, and returns its number. */
uint32_t string_set_take(struct string_set *set, char *text);

/* The same, and says whether it is new. */
bool string_set_take_new(struct string_set *set, char *text);

void string_set_free(struct string_set *set);

#endif
