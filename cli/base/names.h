/* Names that outlive the profile that they came from. The command holds each text once, for good,
 * so two names are equal if their pointers are. */
#ifndef TTRACE_NAMES_H
#define TTRACE_NAMES_H

#include <stddef.h>

/* What stands for no category, file, detail or caller. */
extern const char NAME_NONE[];

/* "(none)" gives NAME_NONE. */
__attribute__((returns_nonnull)) const char *name_intern(const char *text);

__attribute__((returns_nonnull, format(printf, 1, 2))) const char *name_printf(const char *format,
                                                                               ...);

/* "a, b and c", where `last` is " and "; interned. A long list ends with how many more there are.
 */
const char *name_list(const char *const *items, size_t count, const char *last);

#endif
