/* Makes a profile's sites for the functions of the sampled binaries, each with its category: the
 * plugin's if it built any of them, and else that of its source folder or its library. */
#ifndef TTRACE_CODE_SITES_H
#define TTRACE_CODE_SITES_H

#include "cli/input/perf/address_space.h"
#include "cli/input/perf/symbols.h"
#include "common/profile/profile.h"

enum { MOST_INLINED = 128 };

/* The functions at one place in the code. */
struct place_sites {
    const uint32_t *sites; /* the function, and then each that is inlined into the one before */
    size_t count;          /* at least 1: code with no name has a site named after its binary */
    const struct symbol *symbol; /* or NULL */
    bool has_source;
};

/* Both must outlive it. It reads the symbols of every binary that is open. */
struct code_sites *code_sites_create(const struct binaries *binaries, struct profile *profile);
void code_sites_free(struct code_sites *code);

const struct symbols *code_sites_symbols(const struct code_sites *code, uint32_t binary);

struct place_sites code_sites_at(struct code_sites *code, uint32_t binary, uint64_t address);

/* The site of a function of that binary, of which only the symbol is known. */
uint32_t code_sites_named(struct code_sites *code, uint32_t binary, const char *symbol);

#endif
