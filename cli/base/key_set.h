/* Numbers distinct keys from 0 up, so that a fold can keep its sums in a plain array. */
#ifndef TTRACE_KEY_SET_H
#define TTRACE_KEY_SET_H

#include "common/base/record_set.h"

/* Four interned names and a number; each use leaves zero what it does not need. */
struct key {
    const char *names[4];
    uint64_t number;
};

#define KEY_ABSENT UINT32_MAX

/* All zeros is empty. */
struct key_set {
    struct record_set members;
};

static inline size_t key_set_count(const struct key_set *set)
{
    return set->members.count;
}

/* The key of that index. It is valid until the next one is added. */
static inline const struct key *key_set_at(const struct key_set *set, size_t index)
{
    return (const struct key *)set->members.records + index;
}

/* The key's index; a new key gets the next one. */
uint32_t key_set_add(struct key_set *set, const struct key *key);

/* key_set_add() for a set whose values are in `array`, a pointer that starts as NULL. A new key's
 * value is appended, as a copy of `*fresh`. */
#define KEY_SET_PUT(set, key, array, fresh)                                                        \
    key_set_put(set, key, &(array), (const __typeof__(*(array)) *){fresh}, sizeof *(array))
uint32_t key_set_put(struct key_set *set, const struct key *key, void *array_pointer,
                     const void *fresh, size_t size);

/* The key's index, or KEY_ABSENT. */
uint32_t key_set_find(const struct key_set *set, const struct key *key);

void key_set_free(struct key_set *set);

#endif
