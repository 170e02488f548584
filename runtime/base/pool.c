#include "runtime/base/pool.h"

#include "common/base/hash_index.h"
#include "runtime/base/mutex.h"

#include <string.h>

static uint64_t key_of(const void *bytes, size_t size)
{
    return (uint64_t)(size + 1) << 32 | hash_bytes(bytes, size);
}

/* Strings with one key are told apart by their order of arrival. */
static uint32_t search(const struct pool *pool, uint64_t key, const void *bytes, size_t size,
                       uint32_t *order)
{
    for (*order = 0;; ++*order) {
        uint32_t id = table_get(&pool->index, key, *order);
        if (!id || memcmp(pool_item(pool, id)->bytes, bytes, size) == 0)
            return id;
    }
}

uint32_t pool_find(const struct pool *pool, const void *bytes, size_t size)
{
    uint32_t order;
    return search(pool, key_of(bytes, size), bytes, size, &order);
}

uint32_t pool_add(struct pool *pool, const void *bytes, size_t size)
{
    uint64_t key = key_of(bytes, size);
    uint32_t order, id = search(pool, key, bytes, size, &order);

    ASSERT_LOCKED();
    if (id)
        return id;

    id = pool->count + POOL_FIRST_ID;
    if (id / POOL_PAGE == POOL_PAGES || !table_reserve(&pool->index, &lasting_arena))
        return 0;
    struct pool_item ***page = &pool->pages[id / POOL_PAGE];
    if (!*page && !(*page = arena_take(&lasting_arena, POOL_PAGE * sizeof(struct pool_item *))))
        return 0;
    struct pool_item *item = arena_take(&lasting_arena, sizeof *item + size);
    if (!item)
        return 0;

    item->size = (uint32_t)size;
    memcpy(item->bytes, bytes, size);
    (*page)[id % POOL_PAGE] = item;
    __atomic_store_n(&pool->count, pool->count + 1, __ATOMIC_RELEASE);
    table_set(&pool->index, &lasting_arena, key, order, id);
    return id;
}
