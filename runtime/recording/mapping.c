#include "runtime/recording/mapping.h"

#include "runtime/base/mutex.h"
#include "runtime/base/os/files.h"
#include "runtime/base/os/memory.h"

#include <errno.h>
#include <fcntl.h>

#define FARTHEST (1ULL << 44)
#define NEAREST (1ULL << 31)

/* What a forked child has in place of its parent's. */
static struct mapping blank;

/* NULL if that place is taken, or the blank mapping would soon stop its growth. */
static void *map_at(int fd, size_t size, uintptr_t place, uintptr_t room)
{
    void *start = (void *)place;
    bool leaves_room = place > (uintptr_t)blank.start || (uintptr_t)blank.start - place > room;

    return start && leaves_room && !os_map_file(fd, size, &start) ? start : NULL;
}

/* The kernel packs mappings together, downwards from the stack. So one that lies far from the next
 * that it would make has room to grow. A sanitizer or an emulator may keep the far places. */
static void *map_far_from(int fd, size_t size, uintptr_t crowd)
{
    void *start;

    for (uintptr_t distance = FARTHEST; distance >= NEAREST; distance /= 2)
        if (distance < crowd / 2 && (start = map_at(fd, size, crowd - distance, distance / 4)))
            return start;
    for (uintptr_t distance = NEAREST; distance <= FARTHEST; distance *= 2)
        if ((start = map_at(fd, size, crowd + distance, distance / 4)))
            return start;
    return NULL;
}

int mapping_create(struct mapping *mapping, int fd, const struct stat *status, size_t size)
{
    void *near = NULL;
    int error = os_map_file(fd, size, &near);

    ASSERT_LOCKED();
    if (error)
        return error;

    void *far = map_far_from(fd, size, (uintptr_t)near);
    if (far)
        os_unmap(near, size);
    *mapping = (struct mapping){far ? far : near, size, status->st_dev, status->st_ino};
    return 0;
}

int mapping_reopen(const struct mapping *mapping, const char *path)
{
    struct stat status;
    int fd = os_open(path, O_RDWR);
    if (fd < 0)
        return fd;

    int error = os_stat_open(fd, &status);
    if (!error && (status.st_dev != mapping->device || status.st_ino != mapping->inode))
        error = -ESTALE;
    if (error)
        os_close(fd);
    return error ? error : fd;
}

int mapping_extend(struct mapping *mapping, int fd, size_t size)
{
    int error = os_reserve(fd, mapping->size, size);

    ASSERT_LOCKED();
    if (!error)
        error = os_extend_mapping(mapping->start, mapping->size, size);
    if (!error)
        mapping->size = size;
    return error;
}

/* If fork() was called by a signal handler, the hook that it interrupted has yet to finish. It gets
 * blank memory in place of the parent's, until the next fork. */
void mapping_abandon(struct mapping *mapping)
{
    if (!mapping->start)
        return;
    os_blank_mapping(mapping->start, mapping->size);
    if (blank.start)
        os_unmap(blank.start, blank.size);
    blank = *mapping;
    *mapping = (struct mapping){0};
}
