/* What a binary's DWARF says of the functions at an address. Only the compilation units that are
 * asked about are read. */
#ifndef TTRACE_DEBUG_INFO_H
#define TTRACE_DEBUG_INFO_H

#include <elfutils/libdwfl.h>
#include <stdbool.h>
#include <stddef.h>

/* Returns NULL if the module, which may be NULL, has none. The module must outlive it. */
struct debug_info *debug_info_open(Dwfl_Module *module);

/* NULL is allowed. */
void debug_info_free(struct debug_info *info);

/* Calls the visitor with the full path of each file that was compiled. */
void debug_info_visit_sources(const struct debug_info *info,
                              void (*visitor)(void *context, const char *path), void *context);

/* Gives the function at the address, and then each that is inlined into the one before. */
size_t debug_info_functions_at(struct debug_info *info, uint64_t address, Dwarf_Die *functions,
                               size_t most);

/* The same for all the copies of one function, inlined or not. */
const void *debug_info_identity(Dwarf_Die *function);

struct source_function {
    char *name; /* qualified, from the scopes around it; NULL if it has a symbol or no name */
    const char *symbol; /* or NULL */
    char *file;         /* as the compiler had it; NULL if it is not known */
    char *path;         /* the same, joined to `folder` */
    const char *folder; /* where the compiler ran, or NULL */
    uint32_t line;
};

struct source_function debug_info_describe(struct debug_info *info, Dwarf_Die *function);
void source_function_free(struct source_function *function);

#endif
