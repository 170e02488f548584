#include "cli/input/perf/code_sites.h"

#include "cli/base/allocate.h"
#include "cli/input/perf/debug_info.h"
#include "cli/input/perf/source_folders.h"
#include "cli/input/perf/traced_sites.h"
#include "common/abi/abi.h"
#include "common/base/affix.h"
#include "common/base/array.h"
#include "common/filter/symbol_name.h"

#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>

struct binary_names {
    struct symbols symbols;
    struct debug_info *debug_info; /* or NULL */
    struct source_folders folders;
};

struct known_place {
    struct code_place key;
    struct place_sites sites;
};

struct known_function {
    struct {
        const void *identity;
        const struct symbol *symbol; /* NULL for an inlined copy */
    } key;
    uint32_t site;
};

struct code_sites {
    const struct binaries *binaries;
    struct profile *profile;
    struct binary_names *names; /* for each binary */
    struct traced_sites traced;
    struct record_set places, functions;
};

struct code_sites *code_sites_create(const struct binaries *binaries, struct profile *profile)
{
    struct code_sites *code = allocate(1, sizeof *code);

    *code = (struct code_sites){binaries, profile, allocate(binaries->count, sizeof *code->names),
                                .places = RECORD_SET(struct known_place),
                                .functions = RECORD_SET(struct known_function)};
    for (size_t index = 0; index < binaries->count; index++) {
        const struct binary *binary = &binaries->items[index];
        struct binary_names *names = &code->names[index];

        names->symbols = symbols_read(binary);
        traced_sites_add(&code->traced, binary, &names->symbols);

        /* What is inlined within malloc() is of no use to those who call it. */
        if (!binary->is_glibc)
            names->debug_info = debug_info_open(names->symbols.module);
        if (names->debug_info && !binary->is_system)
            debug_info_visit_sources(names->debug_info, source_folders_add, &names->folders);
    }
    return code;
}

void code_sites_free(struct code_sites *code)
{
    struct known_place *places = code->places.records;

    for (size_t index = 0; index < code->places.count; index++)
        free((void *)places[index].sites.sites);
    for (size_t index = 0; index < code->binaries->count; index++) {
        source_folders_free(&code->names[index].folders);
        debug_info_free(code->names[index].debug_info);
        symbols_free(&code->names[index].symbols);
    }
    traced_sites_free(&code->traced);
    record_set_free(&code->places);
    record_set_free(&code->functions);
    free(code->names);
    free(code);
}

const struct symbols *code_sites_symbols(const struct code_sites *code, uint32_t binary)
{
    return &code->names[binary].symbols;
}

/* ---- Sites ---- */

/* DWARF does not say which headers the compiler took for the system's. */
static bool is_system_header(const char *path)
{
    static const char *const globs[] = {"/usr/include/*",  "/usr/local/include/*",
                                        "*/include/c++/*", "*/lib/gcc*/include*/*",
                                        "*/lib/clang/*",   "*/sysroot/usr/include/*"};

    for (size_t index = 0; path && index < ARRAY_COUNT(globs); index++)
        if (!fnmatch(globs[index], path, 0))
            return true;
    return false;
}

/* "libz" for libz.so.1. Programs know the vDSO's functions as the C library's. */
static char *binary_category(const struct binary *binary)
{
    const char *name = binary_name(binary), *suffix = strstr(name, ".so");

    if (binary->state == BINARY_NO_FILE)
        return NULL;
    if (binary->is_vdso)
        return allocated(strdup("libc"));
    return allocated(suffix ? strndup(name, suffix - name) : strdup(name));
}

static profile_string choose_category(struct code_sites *code, uint32_t index, const char *name,
                                      const struct source_function *source)
{
    const struct binary *binary = &code->binaries->items[index];

    if (code->traced.count)
        return profile_intern_text(
            code->profile, traced_sites_category(&code->traced, name, source->file, source->line));
    if (is_system_header(source->path))
        return 0;

    char *category = source->path && !binary->is_system
                         ? source_folders_category(&code->names[index].folders, source->path)
                         : binary_category(binary);
    profile_string interned = profile_intern_text(code->profile, category);
    free(category);
    return interned;
}

static enum profile_library_use library_use(const struct binary *binary,
                                            const struct source_function *source, bool is_exported)
{
    if (binary->is_system || is_system_header(source->path))
        return PROFILE_LIBRARY;
    return !source->file || (binary->is_library && is_exported) ? PROFILE_MAYBE_LIBRARY
                                                                : PROFILE_NO_LIBRARY;
}

static uint32_t add_site(struct code_sites *code, uint32_t index, const char *name,
                         const struct source_function *source)
{
    const struct binary *binary = &code->binaries->items[index];
    const char *no_file = binary->is_system ? TTRACE_LIBRARY_FILE : NULL;
    bool is_exported =
        symbols_global_named(&code->names[index].symbols, source->symbol ? source->symbol : name);
    struct profile_site site = {
        .name = profile_intern_text(code->profile, name),
        .symbol = source->symbol && strcmp(source->symbol, name) != 0
                      ? profile_intern_text(code->profile, source->symbol)
                      : 0,
        .file = profile_intern_text(code->profile, source->file ? source->file : no_file),
        .category = choose_category(code, index, name, source),
        .line = source->line,
        .kind = PROFILE_SITE_SAMPLED,
        .folder = source->folder && *source->folder == '/'
                      ? profile_intern_text(code->profile, source->folder)
                      : 0,
        .is_library = library_use(binary, source, is_exported),
    };

    return profile_add_site(code->profile, &site);
}

/* The compiler's parts and copies of a function, such as "parse.cold", count as the function. */
static uint32_t add_site_of_symbol(struct code_sites *code, uint32_t binary, const char *symbol,
                                   struct source_function source)
{
    char *name = name_from_symbol(symbol, NULL);
    char *plain = allocated(strndup(symbol, strcspn(symbol, ".")));

    source.symbol = *plain ? plain : NULL;

    uint32_t site = add_site(code, binary, name, &source);
    free(plain);
    free(name);
    return site;
}

uint32_t code_sites_named(struct code_sites *code, uint32_t binary, const char *symbol)
{
    return add_site_of_symbol(code, binary, symbol, (struct source_function){0});
}

static uint32_t add_sourceless_site(struct code_sites *code, uint32_t index,
                                    const struct symbol *symbol)
{
    const struct binary *binary = &code->binaries->items[index];
    char *name = symbol ? symbols_plain_name(&code->names[index].symbols, symbol)
                 : binary->state == BINARY_NO_FILE ? allocated(strdup("(generated code)"))
                                                   : allocate_printf("(%s)", binary_name(binary));
    uint32_t site = symbol ? code_sites_named(code, index, name)
                           : add_site(code, index, name, &(struct source_function){0});
    free(name);
    return site;
}

/* A name from a symbol is spelled as the plugin spells it, so it comes first. */
static uint32_t add_function_site(struct code_sites *code, uint32_t binary, Dwarf_Die *function,
                                  const struct symbol *symbol)
{
    struct source_function source = debug_info_describe(code->names[binary].debug_info, function);
    const char *spelling = source.symbol;
    uint32_t site;

    if (!spelling && symbol && (!source.name || starts_with(symbol->name, "_Z")))
        spelling = symbol->name;
    if (!spelling && source.name && !strpbrk(source.name, ":< "))
        spelling = source.name;
    if (spelling)
        site = add_site_of_symbol(code, binary, spelling, source);
    else
        site = add_site(code, binary, source.name ? source.name : "(unnamed)", &source);
    source_function_free(&source);
    return site;
}

static uint32_t function_site(struct code_sites *code, uint32_t binary, Dwarf_Die *function,
                              const struct symbol *symbol)
{
    struct known_function wanted = {.key = {debug_info_identity(function), symbol}};
    struct known_function *known = record_set_find(&code->functions, &wanted.key);

    if (!known) {
        known = allocated(record_set_get(&code->functions, &wanted.key));
        known->site = add_function_site(code, binary, function, symbol);
    }
    return known->site;
}

static struct place_sites find_sites(struct code_sites *code, uint32_t binary, uint64_t address)
{
    const struct binary_names *names = &code->names[binary];
    const struct symbol *symbol = symbols_function_at(&names->symbols, address);
    Dwarf_Die functions[MOST_INLINED];
    size_t count = names->debug_info ? debug_info_functions_at(names->debug_info, address,
                                                               functions, MOST_INLINED)
                                     : 0;
    uint32_t *sites = allocate(count + 1, sizeof *sites);

    for (size_t at = 0; at < count; at++)
        sites[at] = function_site(code, binary, &functions[at], at ? NULL : symbol);
    if (!count)
        sites[0] = add_sourceless_site(code, binary, symbol);
    return (struct place_sites){sites, count ? count : 1, symbol, count > 0};
}

struct place_sites code_sites_at(struct code_sites *code, uint32_t binary, uint64_t address)
{
    struct known_place *known =
        allocated(record_set_get(&code->places, &(struct code_place){address, binary, 0}));

    if (!known->sites.count)
        known->sites = find_sites(code, binary, address);
    return known->sites;
}
