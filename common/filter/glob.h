/* Globs as fnmatch() reads them, on UTF-8 text. fnmatch() itself has no "**", and would make the
 * result depend on the locale, which GCC takes from the environment and Clang does not. */
#ifndef TTRACE_GLOB_H
#define TTRACE_GLOB_H

#include <stdbool.h>

/* Whether it has a '*', a '?' or a whole bracket expression that is not escaped. */
bool glob_has_wildcard(const char *glob);

bool glob_matches(const char *glob, const char *text);

/* Only "**" matches a slash. Where it is a whole folder's name, it may also stand for no folder. */
bool glob_matches_path(const char *glob, const char *path);

#endif
