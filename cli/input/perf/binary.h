/* A file that a sampled process ran code from. It is opened when a sample first needs it, and only
 * if it is still the file that was mapped. */
#ifndef TTRACE_BINARY_H
#define TTRACE_BINARY_H

#include "cli/input/perf/perf_record.h"

#include <gelf.h>
#include <sys/stat.h>

enum binary_state {
    BINARY_UNUSED,
    BINARY_OPEN,
    BINARY_NO_FILE,    /* code that was made at run time */
    BINARY_UNREADABLE, /* `error` says why; 0 if it is no ELF file for this kind of processor */
    BINARY_CHANGED,
};

struct binary {
    char *path;
    struct perf_mapping mapped; /* what identified the file then */
    uint64_t mapped_unix_ns;    /* a time when it had been mapped already */
    enum binary_state state;
    int error;
    bool is_copy;    /* the file is gone or has changed, and perf's cache had it as it was */
    bool is_library; /* rather than a program */
    bool is_system;  /* a library in one of the system's folders */
    bool is_glibc;   /* the C library, with its loader and its mathematics */
    bool is_vdso;    /* the code that the kernel maps into every process */

    /* While it is open. libelf reads rather than maps it, since the file may shrink meanwhile. */
    int descriptor;
    struct stat status;
    Elf *elf;
    GElf_Phdr *segments;
    size_t segment_count;
    uint64_t entry;
};

/* Copies the path. */
struct binary binary_of(const char *path, const struct perf_mapping *mapped,
                        uint64_t mapped_unix_ns);
void binary_free(struct binary *binary);

/* Whether it is open, after trying if it was unused. */
bool binary_open(struct binary *binary);

/* Makes it BINARY_CHANGED if it has been written to since it was opened. */
void binary_check_again(struct binary *binary);

/* The last part of its path. */
const char *binary_name(const struct binary *binary);

/* The address, as the file's symbols count, of an offset in the file; 0 if it has none. */
uint64_t binary_address(const struct binary *binary, uint64_t offset);

/* Reads up to `size` bytes at such an address, and returns how many there were. */
size_t binary_read(const struct binary *binary, uint64_t address, void *bytes, size_t size);

/* Whether the address is in the few instructions that a process starts with. */
bool binary_is_at_entry(const struct binary *binary, uint64_t address);

#endif
