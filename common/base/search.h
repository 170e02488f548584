/* Binary search in an array that is sorted by a 64-bit number. */
#ifndef TTRACE_SEARCH_H
#define TTRACE_SEARCH_H

#include <stddef.h>
#include <stdint.h>

/* How many items have a number of at most `limit`. An item's number is at `offset` within it. */
static inline size_t search_count_up_to(const void *items, size_t count, size_t size, size_t offset,
                                        uint64_t limit)
{
    size_t low = 0;

    while (low < count) {
        size_t middle = low + (count - low) / 2;

        if (*(const uint64_t *)((const char *)items + middle * size + offset) <= limit)
            low = middle + 1;
        else
            count = middle;
    }
    return low;
}

#define SEARCH_COUNT_UP_TO(items, count, member, limit)                                            \
    search_count_up_to(items, count, sizeof *(items), offsetof(__typeof__(*(items)), member), limit)

#endif
