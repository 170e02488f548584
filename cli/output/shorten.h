/* Names and paths, fitted to a width. What is returned is the caller's to free. */
#ifndef TTRACE_SHORTEN_H
#define TTRACE_SHORTEN_H

#include <stddef.h>

/* Escapes a name, and shortens it to at most `width` columns: first by dropping template
 * arguments, innermost first, then outer namespaces, or else its middle. */
char *shorten_name(const char *name, size_t width);

/* The same for a path, which loses its start. */
char *shorten_path(const char *path, size_t width);

#endif
