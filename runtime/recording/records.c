#include "runtime/recording/records.h"

#include "common/recording/recording_latency.h"
#include "runtime/base/clock.h"
#include "runtime/base/image.h"
#include "runtime/base/message.h"
#include "runtime/base/mutex.h"
#include "runtime/base/os/files.h"
#include "runtime/base/os/memory.h"
#include "runtime/base/settings.h"
#include "runtime/base/text.h"
#include "runtime/recording/mapping.h"
#include "runtime/recording/paths.h"

#include <errno.h>
#include <string.h>

enum {
    BLOCK = 4096,
    FIRST_SIZE = 16 << 10,
    LARGEST_STEP = 1 << 20, /* others may be waiting for the lock meanwhile */
    STOCK = 4 << 20,
    TREE_BYTES = 512 << 20, /* room for all but the timeline; the caps keep it well below this */
    SMALLEST_CAP = 256 << 10,
    SHARE_OF_ADDRESS_LIMIT = 32,
    RETRY_NS = 100000000,
};
#define LARGEST_TIMELINE (16ULL << 30)

struct records records = {.generation = 1};

static struct space {
    struct mapping mapping;
    size_t cap, used;
    int error;
    uint64_t retry_at; /* after a failure to grow */
} space;

static uint64_t early_losses[PROFILE_LOSS_KINDS];

/* Under `ulimit -v`, address space is something that the program may need. */
static void set_caps(void)
{
    uint64_t share = larger_of(os_address_limit() / SHARE_OF_ADDRESS_LIMIT, SMALLEST_CAP);

    records.timeline_bytes = smaller_of(settings.buffer_bytes, LARGEST_TIMELINE);
    space.cap = smaller_of(TREE_BYTES + records.timeline_bytes, share);
    if (space.cap == share)
        records.timeline_bytes = smaller_of(records.timeline_bytes, share / 2);
}

/* One write, so that a reader finds a whole header or an empty file. */
static int write_header(int fd, const struct stat *status)
{
    static struct recording_header header;

    header = (struct recording_header){
        .format = RECORDING_FORMAT,
        .header_size = sizeof header,
        .size = sizeof header,
        .id = image.id,
        .pid = image.pid,
        .rank = settings.rank,
        .start = image.start,
        .start_unix_ns = image.start_unix_ns,
        .heartbeat = image.start,
        .granularity_ns = settings.granularity_ns,
#define RECORD_SIZE(record) sizeof(struct recording_##record),
        .record_sizes = {RECORDING_RECORDS(RECORD_SIZE)},
        .inode = status->st_ino,
        .paused_before_start = image.paused_before_start,
    };
    memcpy(header.magic, RECORDING_MAGIC, sizeof header.magic);
    text_fill(header.name, sizeof header.name, image.name);
    text_fill(header.host, sizeof header.host, image.host);
    memcpy(header.lost, early_losses, sizeof early_losses);
    image_identify(&header.identity);
    clock_describe(&header);
    space.used = sizeof header;
    return os_write(fd, &header, sizeof header);
}

static int extend(int fd, size_t size)
{
    int error = mapping_extend(&space.mapping, fd, size);

    if (!error)
        __atomic_store_n(&records.header->size, size, __ATOMIC_RELEASE);
    return error;
}

static int create(int fd)
{
    struct stat status;
    int error = os_stat_open(fd, &status);

    if (!error)
        error = write_header(fd, &status);
    if (!error)
        error = mapping_create(&space.mapping, fd, &status, space.used);
    if (error)
        return error;

    set_caps();
    __atomic_store_n(&records.header, space.mapping.start, __ATOMIC_RELEASE);
    clock_publish(records.header);
    if (!extend(fd, FIRST_SIZE))
        paths_remove_earlier_trace();
    return 0;
}

bool records_open(void)
{
    ASSERT_LOCKED();
    if (records.header || space.error)
        return records.header;

    int fd = paths_claim(), error = fd < 0 ? fd : create(fd);
    if (fd >= 0 && error)
        os_remove(paths.recording);
    if (fd >= 0)
        os_close(fd);
    __atomic_store_n(&space.error, -error, __ATOMIC_RELAXED);
    if (fd == -ENODEV)
        MESSAGE("cannot record to ", paths.trace, ": not a regular file; running untraced");
    else if (fd >= 0 && (error == -ENODEV || error == -EINVAL))
        MESSAGE("cannot record to ", paths.trace,
                ": its file system has no shared mappings; running untraced. Set TTRACE_OUTPUT to "
                "a folder on a local one, such as /tmp/");
    else if (error)
        message_fault(-error, "cannot create", paths.recording, "running untraced");
    return !error;
}

int records_error(void)
{
    return __atomic_load_n(&space.error, __ATOMIC_RELAXED);
}

static size_t whole_blocks(size_t size)
{
    return smaller_of((size + BLOCK - 1) / BLOCK * BLOCK, space.cap);
}

static int grow(size_t needed, size_t spare)
{
    int fd = needed > space.cap ? -ENOMEM : mapping_reopen(&space.mapping, paths.recording);
    if (fd < 0)
        return fd;

    int error = extend(fd, whole_blocks(needed + spare));
    if (error)
        error = extend(fd, whole_blocks(needed));
    os_close(fd);
    return error;
}

bool records_has_room(void)
{
    uint64_t retry_at = __atomic_load_n(&space.retry_at, __ATOMIC_RELAXED);
    return !retry_at || clock_now_bare() >= retry_at;
}

static bool make_room(size_t needed)
{
    if (!records_has_room())
        return false;

    int error = grow(needed, smaller_of(space.mapping.size / 2, LARGEST_STEP));
    if (error)
        message_fault(-error, "cannot extend", paths.recording,
                      "what does not fit is dropped and counted");
    __atomic_store_n(&space.retry_at, error ? clock_now_bare() + clock_ticks(RETRY_NS) : 0,
                     __ATOMIC_RELAXED);
    return !error;
}

void *records_take(size_t size)
{
    size_t alignment = size % 64 ? RECORDING_UNIT : 64;
    size_t start = (space.used + alignment - 1) & -alignment;

    ASSERT_LOCKED();
    if (!records.header || (start + size > space.mapping.size && !make_room(start + size)))
        return NULL;
    __atomic_store_n(&space.used, start + size, __ATOMIC_RELEASE);
    return (char *)records.header + start;
}

bool records_contain(recording_ref ref, size_t size)
{
    return (size_t)ref * RECORDING_UNIT + size <= __atomic_load_n(&space.used, __ATOMIC_ACQUIRE);
}

void records_stock_up(void)
{
    if (records.header && records_has_room() && space.mapping.size - space.used < STOCK / 2)
        grow(space.mapping.size + 1, STOCK);
}

void records_count_loss(enum profile_loss loss, uint64_t count)
{
    struct recording_header *header = __atomic_load_n(&records.header, __ATOMIC_ACQUIRE);
    __atomic_add_fetch(header ? &header->lost[loss] : &early_losses[loss], count, __ATOMIC_RELAXED);
}

void records_close(bool remove)
{
    __atomic_store_n(&space.retry_at, UINT64_MAX, __ATOMIC_RELAXED);

    int error = remove ? -os_remove(paths.recording) : 0;
    if (error && error != ENOENT)
        message_fault(error, "cannot remove", paths.recording, "the trace beside it is whole");
}

void records_forget(void)
{
    clock_publish(NULL);
    mapping_abandon(&space.mapping);
    memset(early_losses, 0, sizeof early_losses);
    records = (struct records){.generation = records.generation + 1};
    space = (struct space){.error = space.error};
}
