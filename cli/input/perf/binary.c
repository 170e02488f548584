#include "cli/input/perf/binary.h"

#include "cli/base/allocate.h"
#include "cli/base/monotonic.h"
#include "common/base/affix.h"

#include <elfutils/libdwelf.h>
#include <errno.h>
#include <fcntl.h>
#include <fnmatch.h>
#include <link.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/auxv.h>
#include <sys/mman.h>
#include <unistd.h>

#ifdef __aarch64__
#define OWN_MACHINE EM_AARCH64
#else
#define OWN_MACHINE EM_X86_64
#endif

#define REMOVED " (deleted)"

enum { ENTRY_BYTES = 64 };

static bool matches_any(const char *text, const char *const *globs)
{
    while (*globs && fnmatch(*globs, text, 0) != 0)
        globs++;
    return *globs;
}

struct binary binary_of(const char *path, const struct perf_mapping *mapped,
                        uint64_t mapped_unix_ns)
{
    static const char *const no_files[] = {"[!/]*",  "//anon*",         "/memfd:*", "/dev/zero*",
                                           "/SYSV*", "/anon_hugepage*", "",         NULL};
    static const char *const glibc[] = {"lib[cm].so.*",  "lib[cm]-2.*.so", "libpthread[.-]*",
                                        "ld-linux*.so*", "ld-2.*.so",      NULL};
    size_t length = strlen(path) - (ends_with(path, REMOVED) ? strlen(REMOVED) : 0);
    struct binary binary = {.path = allocated(strndup(path, length)),
                            .mapped = *mapped,
                            .mapped_unix_ns = mapped_unix_ns,
                            .is_vdso = !strcmp(path, "[vdso]"),
                            .descriptor = -1};

    binary.is_glibc = matches_any(binary_name(&binary), glibc);
    binary.is_library = binary.is_vdso || strstr(binary_name(&binary), ".so");
    binary.is_system =
        binary.is_vdso || binary.is_glibc ||
        (binary.is_library && matches_any(path, (const char *[]){"/lib*/*", "/usr/lib*/*", NULL}));
    if (!binary.is_vdso && matches_any(path, no_files))
        binary.state = BINARY_NO_FILE;
    return binary;
}

static void close_file(struct binary *binary)
{
    elf_end(binary->elf);
    if (binary->descriptor >= 0)
        close(binary->descriptor);
    binary->elf = NULL;
    binary->descriptor = -1;
}

void binary_free(struct binary *binary)
{
    close_file(binary);
    free(binary->segments);
    free(binary->path);
}

const char *binary_name(const struct binary *binary)
{
    return basename(binary->path);
}

/* ---- Opening ---- */

/* A file with our own vDSO, which is the program's if it ran on this kernel. */
static int open_vdso(void)
{
    const ElfW(Ehdr) *image = (const void *)getauxval(AT_SYSINFO_EHDR);
    int descriptor = image ? memfd_create("vdso", MFD_CLOEXEC) : -1;

    if (descriptor >= 0 &&
        write(descriptor, image, image->e_shoff + image->e_shnum * image->e_shentsize) < 0) {
        close(descriptor);
        return -1;
    }
    return descriptor;
}

static int open_regular(const char *path)
{
    struct stat status;

    if (!stat(path, &status) && !S_ISREG(status.st_mode)) {
        errno = 0;
        return -1;
    }
    return open(path, O_RDONLY | O_CLOEXEC);
}

static bool has_build_id(const struct binary *binary)
{
    return memcmp(&binary->mapped.build_id, &(struct build_id){0}, sizeof(struct build_id)) != 0;
}

/* On an overlay, perf sees another device than stat() does, and its inodes say nothing. */
static bool is_as_mapped(const struct binary *binary)
{
    if (has_build_id(binary)) {
        struct build_id id = {0};
        const void *bytes;
        ssize_t size = dwelf_elf_gnu_build_id(binary->elf, &bytes);

        if (size > 0)
            memcpy(id.bytes, bytes, size < BUILD_ID_BYTES ? size : BUILD_ID_BYTES);
        return !memcmp(&id, &binary->mapped.build_id, sizeof id);
    }
    if (binary->is_vdso)
        return true;
    return timespec_ns(binary->status.st_mtim) <= binary->mapped_unix_ns &&
           (binary->status.st_dev != binary->mapped.device ||
            binary->status.st_ino == binary->mapped.inode);
}

static void read_segments(struct binary *binary)
{
    GElf_Phdr segment;

    for (int index = 0; gelf_getphdr(binary->elf, index, &segment); index++) {
        if (segment.p_type != PT_LOAD)
            continue;
        binary->segments = allocate_next(binary->segments, binary->segment_count, sizeof segment);
        binary->segments[binary->segment_count++] = segment;
    }
}

static enum binary_state take_file(struct binary *binary, int descriptor)
{
    GElf_Ehdr header;

    binary->descriptor = descriptor;
    if (descriptor < 0 || fstat(descriptor, &binary->status) != 0)
        return BINARY_UNREADABLE;
    elf_version(EV_CURRENT);
    binary->elf = elf_begin(descriptor, ELF_C_READ, NULL);
    if (!is_as_mapped(binary))
        return BINARY_CHANGED;
    errno = 0;
    if (!gelf_getehdr(binary->elf, &header) || header.e_machine != OWN_MACHINE)
        return BINARY_UNREADABLE;
    binary->entry = header.e_entry;
    read_segments(binary);
    return BINARY_OPEN;
}

/* `perf record` keeps the files that it saw in ~/.debug, by their build ids. */
static int open_cached(const struct binary *binary)
{
    const uint8_t *id = binary->mapped.build_id.bytes;
    const char *home = getenv("HOME");
    char digits[2 * BUILD_ID_BYTES + 1];

    if (!home || !has_build_id(binary))
        return -1;
    for (int at = 0; at < BUILD_ID_BYTES; at++)
        sprintf(digits + 2 * at, "%02x", id[at]);

    char *path = allocate_printf("%s/.debug/.build-id/%.2s/%s/%s", home, digits, digits + 2,
                                 binary->is_vdso ? "vdso" : "elf");
    int descriptor = open_regular(path);
    free(path);
    return descriptor;
}

bool binary_open(struct binary *binary)
{
    if (binary->state != BINARY_UNUSED)
        return binary->state == BINARY_OPEN;

    binary->state = take_file(binary, binary->is_vdso ? open_vdso() : open_regular(binary->path));
    if (binary->state == BINARY_OPEN)
        return true;
    binary->error = errno;
    close_file(binary);

    binary->is_copy = take_file(binary, open_cached(binary)) == BINARY_OPEN;
    if (binary->is_copy)
        binary->state = BINARY_OPEN;
    else
        close_file(binary);
    return binary->is_copy;
}

void binary_check_again(struct binary *binary)
{
    struct stat now;

    if (binary->state == BINARY_OPEN && !fstat(binary->descriptor, &now) &&
        timespec_ns(now.st_mtim) != timespec_ns(binary->status.st_mtim)) {
        /* Merely touched, it still has its build id. */
        struct binary again = *binary;

        again.elf = elf_begin(binary->descriptor, ELF_C_READ, NULL);
        if (!has_build_id(binary) || !is_as_mapped(&again))
            binary->state = BINARY_CHANGED;
        elf_end(again.elf);
    }
}

/* ---- Addresses ---- */

uint64_t binary_address(const struct binary *binary, uint64_t offset)
{
    for (size_t index = 0; index < binary->segment_count; index++) {
        const GElf_Phdr *segment = &binary->segments[index];

        if (offset - segment->p_offset < segment->p_filesz)
            return offset - segment->p_offset + segment->p_vaddr;
    }
    return 0;
}

size_t binary_read(const struct binary *binary, uint64_t address, void *bytes, size_t size)
{
    for (size_t index = 0; index < binary->segment_count; index++) {
        const GElf_Phdr *segment = &binary->segments[index];
        uint64_t into = address - segment->p_vaddr;

        if (into >= segment->p_filesz)
            continue;

        size_t there = segment->p_filesz - into < size ? segment->p_filesz - into : size;
        ssize_t got = pread(binary->descriptor, bytes, there, (off_t)(segment->p_offset + into));
        return got > 0 ? (size_t)got : 0;
    }
    return 0;
}

bool binary_is_at_entry(const struct binary *binary, uint64_t address)
{
    return binary->entry && address - binary->entry < ENTRY_BYTES;
}
