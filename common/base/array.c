#include "common/base/array.h"

#include "common/base/memory.h"

#include <stdint.h>
#include <string.h>

/* The runtime's allocator hands out no less. */
enum { SMALLEST_BYTES = 4096 };

bool array_reserve(void *items, size_t *capacity, size_t count, size_t size)
{
    if (count <= *capacity)
        return true;
    if (count > SIZE_MAX / 2 / size)
        return false;

    size_t grown = *capacity ? *capacity + *capacity / 2 : SMALLEST_BYTES / size;
    if (grown < count)
        grown = count;

    void *block;
    memcpy(&block, items, sizeof block);
    block = memory_resize(block, *capacity * size, grown * size);
    if (!block)
        return false;
    memcpy(items, &block, sizeof block);
    *capacity = grown;
    return true;
}

void array_free(void *items, size_t capacity, size_t size)
{
    if (items)
        memory_resize(items, capacity * size, 0);
}

struct sort {
    size_t size;
    array_order *order;
    char *spare;
};

/* The first of `count` sorted items that must come after `item`. */
static char *first_after(const struct sort *sort, char *items, size_t count, const char *item)
{
    while (count) {
        size_t half = count / 2;
        if (sort->order(items + half * sort->size, item) > 0) {
            count = half;
        } else {
            items += (half + 1) * sort->size;
            count -= half + 1;
        }
    }
    return items;
}

/* Merges two adjacent runs, and moves only the part where they interleave. */
static void merge(const struct sort *sort, char *start, char *right, const char *end)
{
    size_t size = sort->size;
    if (sort->order(right - size, right) <= 0)
        return;

    char *to = first_after(sort, start, (size_t)(right - start) / size, right);
    const char *left = memcpy(sort->spare, to, (size_t)(right - to));
    const char *left_end = left + (right - to);
    for (; left < left_end && right < end; to += size) {
        if (sort->order(left, right) <= 0) {
            memcpy(to, left, size);
            left += size;
        } else {
            memcpy(to, right, size);
            right += size;
        }
    }
    memcpy(to, left, (size_t)(left_end - left));
}

bool array_sort(void *items, size_t count, size_t size, array_order *order)
{
    if (count < 2)
        return true;
    size_t bytes = count * size;
    struct sort sort = {size, order, memory_resize(NULL, 0, bytes)};
    if (!sort.spare)
        return false;

    char *base = items;
    for (size_t run = size; run < bytes; run *= 2) {
        for (size_t at = 0; at + run < bytes; at += 2 * run) {
            size_t end = bytes - at > 2 * run ? at + 2 * run : bytes;
            merge(&sort, base + at, base + at + run, base + end);
        }
    }
    array_free(sort.spare, count, size);
    return true;
}
