/* The name that a function has in filters and reports, the same on every compiler. It needs the
 * C++ library, for its demangler, and ends the process if memory runs out. */
#ifndef TTRACE_SYMBOL_NAME_H
#define TTRACE_SYMBOL_NAME_H

#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Returns the whole demangled signature in memory that free() releases, or NULL. */
typedef char *name_demangler(const char *symbol);

/* The symbol within an assembler name, which may start with a compiler's mark for "verbatim". */
const char *name_symbol(const char *assembler_name);

/* The qualified name, with its template arguments, and without return type, parameters, qualifiers,
 * ABI tags or clone suffix: `ns::Box<int>::operator()`. A symbol that neither the C++ library nor
 * `fallback` (which may be NULL) can read is its own name. The caller frees it. */
char *name_from_symbol(const char *symbol, name_demangler *fallback);

/* A constructor's or destructor's body has one symbol, and most callers use another: this one,
 * which the caller frees. NULL for any other function. `name` is that of `symbol`. */
char *name_complete_variant(const char *symbol, const char *name, name_demangler *fallback);

#ifdef __cplusplus
}
#endif

#endif
