#include "cli/input/perf/address_space.h"

#include "cli/base/allocate.h"

#include <stdlib.h>
#include <string.h>

static bool is_same_file(const struct binary *left, const struct binary *right)
{
    return !strcmp(left->path, right->path) && left->mapped.inode == right->mapped.inode &&
           !memcmp(&left->mapped.build_id, &right->mapped.build_id, sizeof(struct build_id));
}

uint32_t binaries_find(struct binaries *binaries, const char *path,
                       const struct perf_mapping *mapped, uint64_t mapped_unix_ns)
{
    struct binary binary = binary_of(path, mapped, mapped_unix_ns);
    struct hash_search search = hash_index_search(&binaries->index, hash_text(binary.path));

    for (uint32_t at; hash_index_next(&binaries->index, &search, &at);) {
        if (is_same_file(&binaries->items[at], &binary)) {
            binary_free(&binary);
            return at;
        }
    }
    if (!hash_index_add(&binaries->index, search.hash, binaries->count))
        out_of_memory();
    binaries->items = allocate_next(binaries->items, binaries->count, sizeof binary);
    binaries->items[binaries->count] = binary;
    return binaries->count++;
}

void binaries_free(struct binaries *binaries)
{
    for (size_t index = 0; index < binaries->count; index++)
        binary_free(&binaries->items[index]);
    free(binaries->items);
    hash_index_free(&binaries->index);
}

void address_space_map(struct address_space *space, struct mapping mapping)
{
    struct mapping *mappings = allocate(space->count + 2, sizeof *mappings), *next = mappings;

    for (size_t index = 0; index < space->count; index++) {
        struct mapping before = space->mappings[index];

        before.end = before.end < mapping.start ? before.end : mapping.start;
        if (before.start < before.end)
            *next++ = before;
    }
    *next++ = mapping;
    for (size_t index = 0; index < space->count; index++) {
        struct mapping after = space->mappings[index];
        uint64_t covered = after.start < mapping.end ? mapping.end - after.start : 0;

        after.start += covered;
        after.offset += covered;
        if (after.start < after.end)
            *next++ = after;
    }
    free(space->mappings);
    *space = (struct address_space){mappings, next - mappings};
}

struct address_space address_space_copy(const struct address_space *space)
{
    struct address_space copy = {allocate(space->count, sizeof *copy.mappings), space->count};

    for (size_t index = 0; index < space->count; index++)
        copy.mappings[index] = space->mappings[index];
    return copy;
}

void address_space_free(struct address_space *space)
{
    free(space->mappings);
    *space = (struct address_space){0};
}

static int compare_with_mapping(const void *key, const void *item)
{
    uint64_t address = *(const uint64_t *)key;
    const struct mapping *mapping = item;

    return address < mapping->start ? -1 : address >= mapping->end;
}

bool address_space_locate(const struct address_space *space, struct binaries *binaries,
                          uint64_t address, struct code_place *place)
{
    const struct mapping *mapping = space->count ? bsearch(&address, space->mappings, space->count,
                                                           sizeof *mapping, compare_with_mapping)
                                                 : NULL;
    if (!mapping)
        return false;

    struct binary *binary = &binaries->items[mapping->binary];
    *place = (struct code_place){.binary = mapping->binary};
    if (binary_open(binary))
        place->address = binary_address(binary, address - mapping->start + mapping->offset);
    return true;
}
