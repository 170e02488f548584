/* Open addressing, at most half full. */
#include "common/base/hash_index.h"

#include "common/base/array.h"
#include "common/base/memory.h"

#include <string.h>

struct hash_slot {
    uint32_t hash;
    uint32_t occupant; /* the position plus 1, or 0 */
};

enum { SMALLEST_CAPACITY = 512 };

static uint64_t mix(uint64_t state, uint64_t word)
{
    state = (state ^ word) * 0x9e3779b97f4a7c15U;
    return state ^ state >> 32;
}

uint32_t hash_bytes(const void *bytes, size_t size)
{
    const unsigned char *at = bytes;
    uint64_t state = size, word;

    for (; size >= sizeof word; size -= sizeof word, at += sizeof word) {
        memcpy(&word, at, sizeof word);
        state = mix(state, word);
    }
    for (word = 0; size; size--)
        word = word << 8 | *at++;
    return (uint32_t)mix(mix(state, word), 0);
}

uint32_t hash_text(const char *text)
{
    return hash_bytes(text, strlen(text));
}

bool hash_index_next(const struct hash_index *index, struct hash_search *search, uint32_t *position)
{
    while (index->count && index->slots[search->slot].occupant) {
        struct hash_slot slot = index->slots[search->slot];
        search->slot = (search->slot + 1) & (index->capacity - 1);
        if (slot.hash == search->hash) {
            *position = slot.occupant - 1;
            return true;
        }
    }
    return false;
}

static void place(struct hash_index *index, struct hash_slot slot)
{
    size_t mask = index->capacity - 1, at = slot.hash & mask;
    while (index->slots[at].occupant)
        at = (at + 1) & mask;
    index->slots[at] = slot;
    index->count++;
}

static bool grow(struct hash_index *index)
{
    struct hash_index grown = {.capacity = index->slots ? 2 * index->capacity : SMALLEST_CAPACITY};
    grown.slots = memory_resize(NULL, 0, grown.capacity * sizeof *grown.slots);
    if (!grown.slots)
        return false;

    for (size_t at = 0; index->slots && at < index->capacity; at++)
        if (index->slots[at].occupant)
            place(&grown, index->slots[at]);
    hash_index_free(index);
    *index = grown;
    return true;
}

bool hash_index_add(struct hash_index *index, uint32_t hash, uint32_t position)
{
    if (index->count >= index->capacity / 2 && !grow(index))
        return false;
    place(index, (struct hash_slot){hash, position + 1});
    return true;
}

void hash_index_free(struct hash_index *index)
{
    array_free(index->slots, index->capacity, sizeof *index->slots);
    *index = (struct hash_index){0};
}
