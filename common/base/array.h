/* Growable arrays, within the limits on memory and libc that profile.h states. */
#ifndef TTRACE_ARRAY_H
#define TTRACE_ARRAY_H

#include <stdbool.h>
#include <stddef.h>

/* Makes room for `count` items of `size` bytes. `items` is the address of the array's pointer,
 * which starts as NULL with a capacity of 0. New room is zeroed. On failure nothing changes. */
bool array_reserve(void *items, size_t *capacity, size_t count, size_t size);

void array_free(void *items, size_t capacity, size_t size);

/* Negative if `left` comes first, positive if `right` does. */
typedef int array_order(const void *left, const void *right);

/* A stable sort, in linear time for items that are nearly in order. False if memory ran out. */
bool array_sort(void *items, size_t count, size_t size, array_order *order);

/* Of an array whose size the compiler knows. */
#define ARRAY_COUNT(array) (sizeof(array) / sizeof *(array))

#define ARRAY_COMPARE(left, right) (((left) > (right)) - ((left) < (right)))

#endif
