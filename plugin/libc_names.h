/* What the symbols of the C library are called in the source. */
#ifndef TTRACE_LIBC_NAMES_H
#define TTRACE_LIBC_NAMES_H

#include <stdbool.h>

/* `memcpy` for `__memcpy_chk`, `sscanf` for `__isoc99_sscanf`, and any other symbol as it is. The
 * caller frees it. */
char *libc_source_name(const char *symbol);

/* `fopen` for `fopen64`, which _FILE_OFFSET_BITS puts in its place, or NULL. The caller frees it.
 */
char *libc_small_file_name(const char *name);

/* Whether it is malloc(), free() or one of their kind, which a program may define for itself. */
bool libc_allocates(const char *name);

#endif
