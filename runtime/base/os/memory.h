/* Mappings. What they add is never locked into memory, even after mlockall(MCL_FUTURE): the limit
 * on that is the program's. */
#ifndef TTRACE_OS_MEMORY_H
#define TTRACE_OS_MEMORY_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* A multiple of every size that a page may have. */
enum { OS_LARGEST_PAGE = 64 << 10 };

/* Zeroed private memory, or NULL. */
void *os_map(size_t size);

/* As os_map(), but a child process finds it zeroed again, however it was forked. */
void *os_map_wiped(size_t size);

/* Whether that works. It does not before Linux 4.14, or under qemu-user. `page` is such memory. */
bool os_wipes_on_fork(void *page);

/* As os_map(), above a page that cannot be touched. It is never unmapped. */
void *os_map_stack(size_t size);

/* Changes the size of private memory, which may move. NULL on failure. */
void *os_remap(void *memory, size_t old_size, size_t new_size);

void os_unmap(void *memory, size_t size);

/* Maps a file's start as shared memory: exactly at *address, or if that is NULL anywhere. */
int os_map_file(int fd, size_t size, void **address);

/* Makes such a mapping longer, where it is. */
int os_extend_mapping(void *address, size_t old_size, size_t new_size);

/* Puts zeros in the place of a mapping. They count against none of the process's limits but that on
 * address space, unless the kernel refuses that way. */
void os_blank_mapping(void *address, size_t size);

/* The limit on address space, as of `ulimit -v`. */
uint64_t os_address_limit(void);

/* Copies within this process through the kernel, which fails where a plain copy would fault. `tid`
 * is the calling thread's. */
int os_read_safely(uint32_t tid, void *to, const void *from, size_t size);
int os_write_safely(uint32_t tid, void *to, const void *from, size_t size);

#endif
