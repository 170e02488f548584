#include "store.h"

#include "clock.h"
#include "common/recording/recording_reader.h"
#include "image.h"
#include "message.h"
#include "os.h"
#include "output.h"
#include "settings.h"
#include "text.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>

enum {
    BLOCK = 4096,
    FIRST_SIZE = 16 << 10,
    LARGEST_STEP = 4 << 20,
    TREE_BYTES = 512 << 20, /* room for all but the timeline; the caps keep it well below this */
    SMALLEST_RANGE = 256 << 10,
    SHARE_OF_ADDRESS_LIMIT = 32,
    RETRY_NS = 100000000,
};
#define LARGEST_TIMELINE (16ULL << 30)

struct store store = {.generation = 1};

struct range {
    void *start;
    size_t size;
};

static struct file {
    size_t range, size, used;
    dev_t device;
    ino_t inode;
    int error;
    uint64_t retry_at; /* after a failure to grow */
} file;

static struct range parents_range;
static uint64_t early_losses[PROFILE_LOSS_KINDS];

/* Under `ulimit -v`, address space is something that the program may need. */
static size_t wanted_range(void)
{
    struct rlimit limit = {RLIM_INFINITY, RLIM_INFINITY};
    uint64_t range = TREE_BYTES + store.timeline_bytes;

    OS(prlimit64, 0, RLIMIT_AS, NULL, &limit);
    if (range > limit.rlim_cur / SHARE_OF_ADDRESS_LIMIT)
        range = limit.rlim_cur / SHARE_OF_ADDRESS_LIMIT;
    return range < SMALLEST_RANGE ? SMALLEST_RANGE : range;
}

/* Only the part of the range that the file covers is open to access. Valgrind's leak check reads
 * all memory that is, and would take a SIGBUS for each word of the rest. */
static int allow_access(long address, size_t size)
{
    return (int)OS(mprotect, address, size, PROT_READ | PROT_WRITE);
}

static long map_file(int fd)
{
    long address;

    store.timeline_bytes =
        settings.buffer_bytes < LARGEST_TIMELINE ? settings.buffer_bytes : LARGEST_TIMELINE;
    for (file.range = wanted_range();; file.range /= 2) {
        address = OS(mmap, 0, file.range, PROT_NONE, MAP_SHARED, fd, 0);
        if (!os_failed(address) || file.range / 2 < SMALLEST_RANGE)
            break;
    }
    if (file.range < TREE_BYTES + store.timeline_bytes && store.timeline_bytes > file.range / 2)
        store.timeline_bytes = file.range / 2;
    if (os_failed(address))
        return address;

    int error = allow_access(address, file.size);
    if (error)
        OS(munmap, address, file.range);
    return error ? error : address;
}

/* One write, so that a reader finds a whole header or an empty file. */
static int write_header(int fd)
{
    static struct recording_header header;

    header = (struct recording_header){
        .format = RECORDING_FORMAT,
        .header_size = sizeof header,
        .size = sizeof header,
        .id = image.id,
        .pid = image.pid,
        .rank = settings.rank,
        .granularity_ns = settings.granularity_ns,
    };
    memcpy(header.magic, RECORDING_MAGIC, sizeof header.magic);
    text_fill(header.name, sizeof header.name, image.name);
    text_fill(header.host, sizeof header.host, image.host);
    memcpy(header.lost, early_losses, sizeof early_losses);
    clock_publish(&header, image.start, image.start_unix_ns);
    file.size = file.used = sizeof header;
    return os_write(fd, &header, sizeof header);
}

static int extend(int fd, size_t size)
{
    int error = os_reserve(fd, file.size, size);

    if (!error)
        error = allow_access((long)store.header, size);
    if (!error) {
        file.size = size;
        __atomic_store_n(&store.header->size, size, __ATOMIC_RELEASE);
    }
    return error;
}

static int create(int fd)
{
    struct stat status = {0};
    long result = OS(fstat, fd, &status);

    if (!result)
        result = write_header(fd);
    if (!result)
        result = map_file(fd);
    if (os_failed(result))
        return (int)result;

    file.device = status.st_dev;
    file.inode = status.st_ino;
    __atomic_store_n(&store.header, (struct recording_header *)result, __ATOMIC_RELEASE);
    clock_publish(store.header, image.start, image.start_unix_ns);
    if (!extend(fd, FIRST_SIZE))
        output_remove_earlier_trace();
    return 0;
}

bool store_open(void)
{
    if (store.header || file.error)
        return store.header;

    int fd = output_claim(), error = fd < 0 ? fd : create(fd);
    if (fd >= 0 && error)
        OS(unlinkat, AT_FDCWD, output.recording, 0);
    if (fd >= 0)
        OS(close, fd);
    __atomic_store_n(&file.error, -error, __ATOMIC_RELAXED);
    if (error == -ENODEV)
        MESSAGE("cannot record to ", output.trace, ": not a regular file; running untraced");
    else if (error)
        message_fault(-error, "cannot create", output.recording, "running untraced");
    return !error;
}

int store_error(void)
{
    return __atomic_load_n(&file.error, __ATOMIC_RELAXED);
}

/* Whatever has taken the recording's name since is not ours to write to. */
static int reopen(void)
{
    struct stat status = {0};
    int fd = os_open(output.recording, O_RDWR);
    if (fd < 0)
        return fd;

    long error = OS(fstat, fd, &status);
    if (!error && (status.st_dev != file.device || status.st_ino != file.inode))
        error = -ESTALE;
    if (error)
        OS(close, fd);
    return error ? (int)error : fd;
}

static size_t whole_blocks(size_t size)
{
    size = (size + BLOCK - 1) / BLOCK * BLOCK;
    return size < file.range ? size : file.range;
}

static int grow(size_t needed, size_t spare)
{
    int fd = needed > file.range ? -ENOMEM : reopen();
    if (fd < 0)
        return fd;

    int error = extend(fd, whole_blocks(needed + spare));
    if (error)
        error = extend(fd, whole_blocks(needed));
    OS(close, fd);
    return error;
}

bool store_has_room(void)
{
    uint64_t retry_at = __atomic_load_n(&file.retry_at, __ATOMIC_RELAXED);
    return !retry_at || clock_now_bare() >= retry_at;
}

static bool make_room(size_t needed)
{
    if (!store_has_room())
        return false;

    int error = grow(needed, file.size / 2 < LARGEST_STEP ? file.size / 2 : LARGEST_STEP);
    if (error)
        message_fault(-error, "cannot extend", output.recording,
                      "what does not fit is dropped and counted");
    __atomic_store_n(&file.retry_at, error ? clock_now_bare() + clock_ticks(RETRY_NS) : 0,
                     __ATOMIC_RELAXED);
    return !error;
}

void *store_take(size_t size)
{
    size_t alignment = size % 64 ? RECORDING_UNIT : 64;
    size_t start = (file.used + alignment - 1) & -alignment;

    if (!store.header || (start + size > file.size && !make_room(start + size)))
        return NULL;
    file.used = start + size;
    return (char *)store.header + start;
}

void store_stock_up(void)
{
    if (store.header && store_has_room() && file.size - file.used < LARGEST_STEP / 2)
        grow(file.size + 1, LARGEST_STEP);
}

void store_count_loss(enum profile_loss loss, uint64_t count)
{
    struct recording_header *header = __atomic_load_n(&store.header, __ATOMIC_ACQUIRE);
    __atomic_add_fetch(header ? &header->lost[loss] : &early_losses[loss], count, __ATOMIC_RELAXED);
}

void store_close(bool remove)
{
    __atomic_store_n(&file.retry_at, UINT64_MAX, __ATOMIC_RELAXED);

    int error = remove ? (int)-OS(unlinkat, AT_FDCWD, output.recording, 0) : 0;
    if (error && error != ENOENT)
        message_fault(error, "cannot remove", output.recording, "the trace beside it is whole");
}

void store_forget(void)
{
    if (store.header) {
        /* If fork() was called by a signal handler, the hook that it interrupted has yet to finish.
         * It gets blank memory in place of the parent's, until the next fork. */
        OS(mmap, store.header, file.range, PROT_READ | PROT_WRITE,
           MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | MAP_FIXED, -1, 0);
        if (parents_range.start)
            OS(munmap, parents_range.start, parents_range.size);
        parents_range = (struct range){store.header, file.range};
    }
    clock_publish(NULL, 0, 0);
    memset(early_losses, 0, sizeof early_losses);
    store = (struct store){.generation = store.generation + 1};
    file = (struct file){.error = file.error};
}
