/* The recording as a mapped file that grows where it is, so that records never move. No descriptor
 * stays open, and no address space is held for later: limits such as that on mlockall() count it.
 * All of it needs the lock. A failure is a negative errno value. */
#ifndef TTRACE_MAPPING_H
#define TTRACE_MAPPING_H

#include <stddef.h>
#include <sys/stat.h>

struct mapping {
    void *start; /* NULL if there is none */
    size_t size;
    dev_t device;
    ino_t inode;
};

/* Maps the first `size` bytes of the file that `status` is about. */
int mapping_create(struct mapping *mapping, int fd, const struct stat *status, size_t size);

/* Opens the file again. Whatever has taken its name since is not ours to write to. */
int mapping_reopen(const struct mapping *mapping, const char *path);

int mapping_extend(struct mapping *mapping, int fd, size_t size);

/* In a forked child. */
void mapping_abandon(struct mapping *mapping);

#endif
