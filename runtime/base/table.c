#include "runtime/base/table.h"

#include "runtime/base/mutex.h"

#include <string.h>

/* A miss on the first probe costs a hook a mispredicted branch, so small tables are kept sparse. */
enum { FIRST_SIZE = 64, SPARSE_UP_TO = 1 << 14 };

static void put(struct table *table, const struct table_entry *from)
{
    for (uint32_t at = table_hash(from->key, from->subkey);; at += sizeof *from) {
        struct table_entry *entry = &table->entries[(at & table->mask) / sizeof *entry];

        if (entry->key && (entry->key != from->key || entry->subkey != from->subkey))
            continue;
        table->count += !entry->key;
        entry->subkey = from->subkey;
        __atomic_store_n(&entry->value, from->value, __ATOMIC_RELEASE);
        __atomic_store_n(&entry->key, from->key, __ATOMIC_RELEASE);
        return;
    }
}

static size_t size_of(const struct table *table)
{
    return table->mask / sizeof *table->entries + 1;
}

static struct table *emptied(struct table *table)
{
    memset(table->entries, 0, size_of(table) * sizeof *table->entries);
    table->count = 0;
    return table;
}

static struct table *larger_than(struct table *old, struct arena *arena)
{
    if (old && old->next)
        return emptied(old->next);

    size_t size = old ? 2 * size_of(old) : FIRST_SIZE;
    struct table *table = arena_take(arena, 64 + size * sizeof *table->entries);
    if (!table)
        return NULL;
    table->mask = (uint32_t)((size - 1) * sizeof *table->entries);
    table->first = old ? old->first : table;
    if (old)
        old->next = table;
    return table;
}

bool table_reserve(struct table **table, struct arena *arena)
{
    struct table *old = *table;
    size_t old_size = old ? size_of(old) : 0;

    ASSERT_LOCKED();
    if (old && old->count < old_size / (old_size < SPARSE_UP_TO ? 8 : 2))
        return true;

    struct table *grown = larger_than(old, arena);
    if (!grown)
        return false;
    for (size_t at = 0; at < old_size; at++)
        if (old->entries[at].key)
            put(grown, &old->entries[at]);
    __atomic_store_n(table, grown, __ATOMIC_RELEASE);
    return true;
}

bool table_set(struct table **table, struct arena *arena, uint64_t key, uint32_t subkey,
               uint32_t value)
{
    if (!table_reserve(table, arena))
        return false;
    put(*table, &(struct table_entry){key, subkey, value});
    return true;
}

void table_clear(struct table **table)
{
    ASSERT_LOCKED();
    if (*table)
        *table = emptied((*table)->first);
}
