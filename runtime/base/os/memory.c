#include "runtime/base/os/memory.h"

#include "runtime/base/os/call.h"
#include "runtime/base/os/files.h"

#include <errno.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/uio.h>

enum { READ_WRITE = PROT_READ | PROT_WRITE, PRIVATE = MAP_PRIVATE | MAP_ANONYMOUS };

static long resize(void *memory, size_t old_size, size_t new_size, int flags)
{
    OS(munlock, memory, old_size);
    return OS(mremap, memory, old_size, new_size, flags);
}

void *os_remap(void *memory, size_t old_size, size_t new_size)
{
    long moved = resize(memory, old_size, new_size, MREMAP_MAYMOVE);
    return os_failed(moved) ? NULL : (void *)moved;
}

/* A new mapping may be born locked, but one that grows stays as it is. So it starts as one page. */
void *os_map(size_t size)
{
    long page = OS(mmap, 0, 1, READ_WRITE, PRIVATE, -1, 0);
    if (os_failed(page))
        return NULL;

    void *memory = os_remap((void *)page, 1, size);
    if (!memory)
        OS(munmap, page, 1);
    return memory;
}

void *os_map_wiped(size_t size)
{
    void *memory = os_map(size);

    if (memory)
        OS(madvise, memory, size, MADV_WIPEONFORK);
    return memory;
}

/* An emulator may agree to any advice, and follow none. */
bool os_wipes_on_fork(void *page)
{
    return !OS(madvise, page, 1, MADV_WIPEONFORK) && OS(madvise, page, 1, -1);
}

void *os_map_stack(size_t size)
{
#if defined(__x86_64__)
    enum { GUARD = 4096 };
#else
    enum { GUARD = OS_LARGEST_PAGE };
#endif
    char *memory = os_map(GUARD + size);

    if (!memory)
        return NULL;
    OS(mprotect, memory, GUARD, PROT_NONE);
    return memory + GUARD;
}

void os_unmap(void *memory, size_t size)
{
    OS(munmap, memory, size);
}

int os_map_file(int fd, size_t size, void **address)
{
    long mapped = OS(mmap, *address, size, READ_WRITE, MAP_SHARED, fd, 0);

    if (os_failed(mapped))
        return (int)mapped;
    if (*address && *address != (void *)mapped) {
        OS(munmap, mapped, size);
        return -EEXIST;
    }
    *address = (void *)mapped;
    return 0;
}

int os_extend_mapping(void *address, size_t old_size, size_t new_size)
{
    long result = resize(address, old_size, new_size, 0);
    return os_failed(result) ? (int)result : 0;
}

void os_blank_mapping(void *address, size_t size)
{
    int fd = os_open_blank(size);

    if (fd < 0 || os_failed(OS(mmap, address, size, READ_WRITE, MAP_SHARED | MAP_FIXED, fd, 0)))
        OS(mmap, address, size, READ_WRITE, PRIVATE | MAP_NORESERVE | MAP_FIXED, -1, 0);
    if (fd >= 0)
        os_close(fd);
}

uint64_t os_address_limit(void)
{
    struct rlimit limit = {RLIM_INFINITY, RLIM_INFINITY};

    OS(prlimit64, 0, RLIMIT_AS, NULL, &limit);
    return limit.rlim_cur;
}

static int all_or_fault(long copied, size_t size)
{
    return copied < 0 ? (int)copied : (size_t)copied == size ? 0 : -EFAULT;
}

int os_read_safely(uint32_t tid, void *to, const void *from, size_t size)
{
    struct iovec local = {to, size}, remote = {(void *)from, size};
    return all_or_fault(OS(process_vm_readv, tid, &local, 1, &remote, 1, 0), size);
}

int os_write_safely(uint32_t tid, void *to, const void *from, size_t size)
{
    struct iovec local = {(void *)from, size}, remote = {to, size};
    return all_or_fault(OS(process_vm_writev, tid, &local, 1, &remote, 1, 0), size);
}
