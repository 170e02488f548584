/* Finds the items of an array by their contents, within the limits on memory and libc that
 * profile.h states. It holds only their positions; the caller compares:
 *
 *     struct hash_search search = hash_index_search(&index, hash_bytes(key, size));
 *     for (uint32_t at; hash_index_next(&index, &search, &at);)
 *         if (items[at] has that key)
 *             return at;
 *     hash_index_add(&index, search.hash, the new item's position);
 */
#ifndef TTRACE_HASH_INDEX_H
#define TTRACE_HASH_INDEX_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* All zeros is an empty index. */
struct hash_index {
    struct hash_slot *slots;
    size_t capacity, count;
};

struct hash_search {
    uint32_t hash;
    size_t slot;
};

uint32_t hash_bytes(const void *bytes, size_t size);
uint32_t hash_text(const char *text);

static inline struct hash_search hash_index_search(const struct hash_index *index, uint32_t hash)
{
    return (struct hash_search){hash, hash & (index->capacity - 1)};
}

/* Gives the next position that was added with the search's hash. False when there is no more. */
bool hash_index_next(const struct hash_index *index, struct hash_search *search,
                     uint32_t *position);

/* `position` is below UINT32_MAX. False if memory ran out. It ends every search. */
bool hash_index_add(struct hash_index *index, uint32_t hash, uint32_t position);

/* Leaves it empty. */
void hash_index_free(struct hash_index *index);

#endif
