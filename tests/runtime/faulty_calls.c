/* Linked in front of the runtime's system calls. With FAIL="NUMBER NTH ERRNO", the NTH call of that
 * number fails, or each one if NTH is 0. With FAIL_SHARED set, mmap() fails only for shared
 * mappings. The file `calls` gets the count of each. */
#include <errno.h>
#include <fcntl.h>
#include <stdbool.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

enum { CALL_NUMBERS = 1024 };

long __real_os_call(long number, long a, long b, long c, long d, long e, long f);
int __real___clone(int (*function)(void *), void *stack, int flags, void *argument,
                   void *parent_tid, void *storage, void *child_tid);

static bool only_shared;
static long failing = -1, nth, error, *counts;

/* These run before the program's, and so before the runtime starts. */
__attribute__((constructor)) static void read_fault(void)
{
    char *cursor = getenv("FAIL");

    only_shared = getenv("FAIL_SHARED");
    if (cursor) {
        failing = strtol(cursor, &cursor, 10);
        nth = strtol(cursor, &cursor, 10);
        error = strtol(cursor, &cursor, 10);
    }
}

/* A mapping serves the sampler too, which has no descriptors, and the calls made during exit. */
__attribute__((constructor)) static void map_counts(void)
{
    int fd = open("calls", O_RDWR | O_CREAT | O_TRUNC, 0600);

    if (ftruncate(fd, CALL_NUMBERS * sizeof *counts) != 0)
        abort();
    counts = mmap(NULL, CALL_NUMBERS * sizeof *counts, PROT_READ | PROT_WRITE, MAP_SHARED, fd, 0);
    close(fd);
}

static bool fails(long number)
{
    long count = __atomic_add_fetch(&counts[number], 1, __ATOMIC_RELAXED);
    return number == failing && (!nth || count == nth);
}

long __wrap_os_call(long number, long a, long b, long c, long d, long e, long f)
{
    bool is_spared = only_shared && !(d & MAP_SHARED);
    return !is_spared && fails(number) ? -error : __real_os_call(number, a, b, c, d, e, f);
}

int __wrap___clone(int (*function)(void *), void *stack, int flags, void *argument,
                   void *parent_tid, void *storage, void *child_tid)
{
    if (!fails(SYS_clone))
        return __real___clone(function, stack, flags, argument, parent_tid, storage, child_tid);
    errno = (int)error;
    return -1;
}
