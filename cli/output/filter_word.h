/* Spells the words of a filter. What is returned is interned. */
#ifndef TTRACE_FILTER_WORD_H
#define TTRACE_FILTER_WORD_H

/* A pattern for exactly this function's name. */
const char *filter_word_function(const char *name);

/* A pattern for this path followed by `glob`, with "file:". A '*' stands for each character that a
 * filter cannot hold. */
const char *filter_word_file(const char *path, const char *glob);

/* This very category, in quotes if need be. */
const char *filter_word_category(const char *name);

/* A category with '_' for what it could only hold in quotes, or not at all. */
const char *filter_word_plain_category(const char *name);

#endif
