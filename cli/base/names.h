/* Names that outlive the profile that they came from. The command holds each text once, for good,
 * so two names are equal if their pointers are. */
#ifndef TTRACE_NAMES_H
#define TTRACE_NAMES_H

/* What stands for no category, file, detail or caller. */
extern const char NAME_NONE[];

/* "(none)" gives NAME_NONE. */
__attribute__((returns_nonnull)) const char *name_intern(const char *text);

__attribute__((returns_nonnull, format(printf, 1, 2))) const char *name_printf(const char *format,
                                                                               ...);

#endif
