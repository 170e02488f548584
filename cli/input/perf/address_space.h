/* Which file each address of a process's code comes from. */
#ifndef TTRACE_ADDRESS_SPACE_H
#define TTRACE_ADDRESS_SPACE_H

#include "cli/input/perf/binary.h"
#include "common/base/record_set.h"

/* The files of all processes, each once. All zeros is empty. */
struct binaries {
    struct binary *items;
    size_t count;
    struct hash_index index;
};

/* The index of that file, which is added if it is new. */
uint32_t binaries_find(struct binaries *binaries, const char *path,
                       const struct perf_mapping *mapped, uint64_t mapped_unix_ns);
void binaries_free(struct binaries *binaries);

struct mapping {
    uint64_t start, end, offset;
    uint32_t binary;
};

/* All zeros is empty. */
struct address_space {
    struct mapping *mappings; /* in order, and apart */
    size_t count;
};

/* The mapping takes the place of what it overlaps. */
void address_space_map(struct address_space *space, struct mapping mapping);
struct address_space address_space_copy(const struct address_space *space);
void address_space_free(struct address_space *space);

/* A place in the code that is the same in every process. It has no padding. */
struct code_place {
    uint64_t address; /* as the binary's symbols count; 0 if it is not open */
    uint32_t binary;
    /* 1 for the last byte of a call, and 0 for an instruction that was interrupted. */
    uint32_t is_call;
};

/* False if no code is there. It opens the binary. */
bool address_space_locate(const struct address_space *space, struct binaries *binaries,
                          uint64_t address, struct code_place *place);

#endif
