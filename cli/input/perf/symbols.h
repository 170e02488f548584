/* A binary's symbols, from it or from its separate debug file, and its relocations. */
#ifndef TTRACE_SYMBOLS_H
#define TTRACE_SYMBOLS_H

#include "cli/input/perf/binary.h"
#include "common/base/hash_index.h"

#include <elfutils/libdwfl.h>

struct symbol {
    uint64_t start, end;
    const char *name; /* it may end in "@VERSION" */
    bool is_global;
    bool is_chooser; /* an IFUNC: it picks the variant of a function that suits the processor */
};

struct relocation {
    uint64_t address, addend;
    const char *name; /* of its symbol, or NULL */
};

/* All zeros has none. */
struct symbols {
    Dwfl *files;
    Dwfl_Module *module;
    struct symbol *functions; /* by address, and at one address the plainest name first */
    size_t function_count;
    struct hash_index globals;
    bool has_locals; /* it is not stripped */
    uint64_t *units; /* the address of each struct ttrace_unit */
    size_t unit_count;
    struct relocation *relocations; /* by address */
    size_t relocation_count;
};

struct symbols symbols_read(const struct binary *binary);
void symbols_free(struct symbols *symbols);

/* Each gives NULL if there is none. */
const struct symbol *symbols_function_at(const struct symbols *symbols, uint64_t address);
const struct symbol *symbols_global_named(const struct symbols *symbols, const char *name);
const struct relocation *symbols_relocation_at(const struct symbols *symbols, uint64_t address);

/* The symbol as a program would write it: with no version, and `memmove` for its variant
 * `__memmove_avx_unaligned`. The caller frees it. */
char *symbols_plain_name(const struct symbols *symbols, const struct symbol *symbol);

#endif
