/* Users' text, made safe for a terminal and fitted to it. What is returned is the caller's to free.
 */
#ifndef TTRACE_TEXT_H
#define TTRACE_TEXT_H

#include <stdbool.h>
#include <stddef.h>

/* Takes the character set from the environment; numbers keep their one form. Where the environment
 * names none, names are still shown in UTF-8. */
void text_set_locale(void);

/* Whether the environment asked for UTF-8, so that bars and marks may be other than ASCII. */
bool text_unicode(void);

/* Any bytes, with an escape such as \n, \x1b or \u202e for each that a terminal would act on or
 * could not show. */
char *text_escape(const char *text);

/* The columns that escaped text takes. */
size_t text_width(const char *text);

/* Escapes a name, and shortens it to at most `width` columns: first by dropping template
 * arguments, innermost first, then outer namespaces, or else its middle. */
char *text_fit(const char *name, size_t width);

/* The same for a path, which loses its start. */
char *text_fit_path(const char *path, size_t width);

/* What goes before item `index` of `count` in a sentence: nothing, a comma, or `last`. Static. */
const char *text_list_separator(size_t index, size_t count, const char *last);

#endif
