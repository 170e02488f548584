/* memory_resize() for every program but the runtime. */
#include "common/base/memory.h"

#include <stdlib.h>
#include <string.h>

void *memory_resize(void *block, size_t old_size, size_t new_size)
{
    if (!new_size) {
        free(block);
        return NULL;
    }
    if (!block)
        return calloc(1, new_size);

    char *resized = realloc(block, new_size);
    if (resized && new_size > old_size)
        memset(resized + old_size, 0, new_size - old_size);
    return resized;
}
