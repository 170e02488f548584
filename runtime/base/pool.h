/* A set of byte strings, each with a small number that lasts for the life of the process and of its
 * forked children. Looking up takes no lock. */
#ifndef TTRACE_POOL_H
#define TTRACE_POOL_H

#include "runtime/base/table.h"

enum { POOL_FIRST_ID = 2, POOL_PAGE = 4096, POOL_PAGES = 1024 };

struct pool_item {
    /* Where names.c has put it in the recording, and in which recording of this memory's life. */
    uint32_t ref, generation;
    uint32_t size;
    _Alignas(8) char bytes[];
};

struct pool {
    struct table *index;
    uint32_t count;
    struct pool_item **pages[POOL_PAGES];
};

/* The id, or 0. */
uint32_t pool_find(const struct pool *pool, const void *bytes, size_t size);

/* The id, or 0 if there is no room. Needs the lock. */
uint32_t pool_add(struct pool *pool, const void *bytes, size_t size);

static inline bool pool_has(const struct pool *pool, uint32_t id)
{
    return id - POOL_FIRST_ID < __atomic_load_n(&pool->count, __ATOMIC_ACQUIRE);
}

static inline struct pool_item *pool_item(const struct pool *pool, uint32_t id)
{
    return pool->pages[id / POOL_PAGE][id % POOL_PAGE];
}

#endif
