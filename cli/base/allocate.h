/* Heap memory for a command that has nothing better to do than exit when there is none. */
#ifndef TTRACE_ALLOCATE_H
#define TTRACE_ALLOCATE_H

#include "common/base/array.h"

#include <stdarg.h>
#include <stddef.h>

__attribute__((noreturn)) void out_of_memory(void);

/* Returns `block`, unless it is NULL. */
__attribute__((returns_nonnull)) void *allocated(void *block);

/* Zeroed. `count` may be 0. */
__attribute__((returns_nonnull)) void *allocate(size_t count, size_t size);

/* For an array that grows by one at a time, from NULL: makes room for the element after the
 * `count` that it has, zeroes that, and returns where the array now is. */
__attribute__((returns_nonnull)) void *allocate_next(void *array, size_t count, size_t size);

/* array_sort(), which needs memory of its own. */
void allocate_sort(void *items, size_t count, size_t size, array_order *order);

__attribute__((returns_nonnull, format(printf, 1, 2))) char *allocate_printf(const char *format,
                                                                             ...);
__attribute__((returns_nonnull, format(printf, 1, 0))) char *allocate_vprintf(const char *format,
                                                                              va_list arguments);

#endif
