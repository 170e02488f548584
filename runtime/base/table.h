/* A hash table that is read with no lock, from hooks and signal handlers, while one writer under
 * the lock adds to it. It grows by replacing itself, and the old one stays readable. */
#ifndef TTRACE_TABLE_H
#define TTRACE_TABLE_H

#include "runtime/base/arena.h"

#include <stdint.h>

struct table_entry {
    uint64_t key; /* never 0 */
    uint32_t subkey;
    uint32_t value;
};

struct table {
    uint32_t mask, count;       /* the first gives an entry's offset in bytes */
    struct table *first, *next; /* its smallest self, and a larger one that is kept for reuse */
    _Alignas(16) struct table_entry entries[];
};

static inline uint32_t table_hash(uint64_t key, uint32_t subkey)
{
    return (uint32_t)(((key + 8 * (uint64_t)subkey) * 0x9e3779b97f4a7c15ULL) >> 36);
}

static inline const struct table_entry *table_entry_at(const struct table *table, uint32_t hash)
{
    return (const void *)((const char *)table->entries + (hash & table->mask));
}

/* The value, or 0. */
static inline uint32_t table_find(const struct table *table, uint64_t key, uint32_t subkey)
{
    for (uint32_t at = table_hash(key, subkey);; at += sizeof(struct table_entry)) {
        const struct table_entry *entry = table_entry_at(table, at);
        uint64_t found = __atomic_load_n(&entry->key, __ATOMIC_ACQUIRE);

        if (__builtin_expect(found == key && entry->subkey == subkey, 1))
            return __atomic_load_n(&entry->value, __ATOMIC_ACQUIRE);
        if (!found)
            return 0;
    }
}

/* As table_find(), for a table that may have been replaced or not been made yet. */
static inline uint32_t table_get(struct table *const *table, uint64_t key, uint32_t subkey)
{
    const struct table *current = __atomic_load_n(table, __ATOMIC_ACQUIRE);
    return current ? table_find(current, key, subkey) : 0;
}

/* Makes sure that the next table_set() succeeds. *table starts as NULL. Needs the lock. */
bool table_reserve(struct table **table, struct arena *arena);

/* Adds or changes an entry. False if there is no memory. Needs the lock. */
bool table_set(struct table **table, struct arena *arena, uint64_t key, uint32_t subkey,
               uint32_t value);

/* Empties a table that nobody is reading, in a time that does not depend on what it held. */
void table_clear(struct table **table);

#endif
