/* What people get wrong in a filter. Left alone, each of these would match nothing, in silence.
 * Every function returns a static text that names the cause and the way out, or NULL. */
#ifndef TTRACE_FILTER_MISTAKES_H
#define TTRACE_FILTER_MISTAKES_H

#include <stdbool.h>
#include <stddef.h>

/* In the file as a whole. */
const char *filter_encoding_mistake(const char *text, size_t length);

/* In the character at `text`, whose size goes to `size`: 0 if it is no character. */
const char *filter_character_mistake(const char *text, size_t length, size_t *size);

/* In one word, which has lost its quotes, if it was `quoted`, and its prefix. */
const char *filter_category_mistake(const char *name, bool quoted);
const char *filter_name_mistake(const char *glob, bool quoted);
const char *filter_file_mistake(const char *glob, bool quoted);
const char *filter_library_mistake(const char *glob, bool quoted);

#endif
