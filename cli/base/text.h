/* Users' text, made safe for a terminal and measured for it. */
#ifndef TTRACE_TEXT_H
#define TTRACE_TEXT_H

#include <stdbool.h>
#include <stddef.h>

/* Notes whether the environment asks for UTF-8. Names are UTF-8 whatever it asks for. */
void text_set_locale(void);

/* Whether the environment asked for UTF-8, so that bars and marks may be other than ASCII. */
bool text_unicode(void);

/* Any bytes, with an escape such as \n, \x1b or \u202e for each that a terminal would act on or
 * could not show. The caller frees it. */
char *text_escape(const char *text);

/* The columns that escaped text takes. */
size_t text_width(const char *text);

/* Skips the escaped text's characters that fit in `width` columns or, with `at_least`, that fill
 * them. */
const char *text_skip_columns(const char *text, size_t width, bool at_least);

/* Cuts the words that fit in `width` columns, and at least one, off the escaped `*text` and returns
 * them, as strsep() does. After the last line `*text` is NULL. */
char *text_next_line(char **text, size_t width);

/* What goes before item `index` of `count` in a sentence: nothing, a comma, or `last`. Static. */
const char *text_list_separator(size_t index, size_t count, const char *last);

#endif
