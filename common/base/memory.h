/* The one allocator of the code in common/ that the runtime shares. Each program supplies it: the
 * runtime from mmap, since the traced program's malloc is not its to use; the others from the heap.
 */
#ifndef TTRACE_MEMORY_H
#define TTRACE_MEMORY_H

#include <stddef.h>

/* As realloc(), but told the old size, and with the added bytes zeroed. A new size of 0 frees the
 * block. On failure it returns NULL and leaves the block alone. Meant for a few large blocks. */
void *memory_resize(void *block, size_t old_size, size_t new_size);

#endif
