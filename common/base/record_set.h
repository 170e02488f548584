/* An array of structures that are found by their first bytes, within the limits on memory and libc
 * that profile.h states. */
#ifndef TTRACE_RECORD_SET_H
#define TTRACE_RECORD_SET_H

#include "common/base/hash_index.h"

struct record_set {
    size_t size, key_size;
    void *records; /* in the order in which they were added */
    size_t count, room;
    struct hash_index index;
};

/* An empty set of `type`, whose first member is its `key`. The key must have no padding. */
#define RECORD_SET(type) ((struct record_set){sizeof(type), sizeof((type *)0)->key, 0, 0, 0, {0}})

/* The record that has this key, or NULL. It is valid until the next one is added. */
void *record_set_find(const struct record_set *set, const void *key);

/* The same, but where there is none it adds one that is zero past the key. NULL if memory ran out.
 */
void *record_set_get(struct record_set *set, const void *key);

/* The same, but the one that it adds is a copy of `record`. */
void *record_set_put(struct record_set *set, const void *record);

void record_set_free(struct record_set *set);

#endif
