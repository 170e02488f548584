#include "runtime/base/arena.h"

#include "common/base/memory.h"
#include "runtime/base/message.h"
#include "runtime/base/mutex.h"
#include "runtime/base/os/memory.h"

#include <errno.h>
#include <string.h>

enum { BLOCK_SIZE = 256 << 10, CACHE_LINE = 64 };

struct arena lasting_arena;

static void *map_block(const struct arena *arena, size_t size)
{
    void *block = arena->wiped ? os_map_wiped(size) : os_map(size);

    if (!block)
        message_fault(ENOMEM, "cannot map memory", NULL, "what needs it is dropped and counted");
    return block;
}

void *arena_take(struct arena *arena, size_t size)
{
    ASSERT_LOCKED();
    if (size > BLOCK_SIZE / 4)
        return map_block(arena, size);

    size_t alignment = size % CACHE_LINE ? 8 : CACHE_LINE;
    size_t left = arena->left & -alignment;
    char *block = arena->next + (arena->left - left);

    size = (size + 7) & ~(size_t)7;
    if (size > left) {
        if (!(block = map_block(arena, BLOCK_SIZE)))
            return NULL;
        left = BLOCK_SIZE;
    }
    /* Another thread may fork between any two of these stores, and its child goes on from there. */
    __atomic_store_n(&arena->left, 0, __ATOMIC_RELEASE);
    __atomic_store_n(&arena->next, block + size, __ATOMIC_RELEASE);
    __atomic_store_n(&arena->left, left - size, __ATOMIC_RELEASE);
    return block;
}

void *memory_resize(void *block, size_t old_size, size_t new_size)
{
    if (!block)
        return new_size ? os_map(new_size) : NULL;
    if (!new_size) {
        os_unmap(block, old_size);
        return NULL;
    }
    if (new_size < old_size)
        memset((char *)block + new_size, 0, old_size - new_size);
    return os_remap(block, old_size, new_size);
}
