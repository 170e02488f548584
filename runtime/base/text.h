/* Building and reading short strings without libc, which is not safe in a signal handler. */
#ifndef TTRACE_TEXT_H
#define TTRACE_TEXT_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Always ends in a NUL. What does not fit is left out, and sets `cut`. */
struct text {
    char *bytes;
    size_t size, length;
    bool cut;
};

static inline struct text text_start(char *bytes, size_t size)
{
    bytes[0] = '\0';
    return (struct text){.bytes = bytes, .size = size};
}

#define TEXT_IN(array) text_start(array, sizeof(array))

void text_add_bytes(struct text *text, const char *bytes, size_t length);
void text_add(struct text *text, const char *string);
void text_add_number(struct text *text, uint64_t number);

/* Reads decimal digits and moves past them. False if there are none, or too many. */
bool text_read_number(const char **cursor, uint64_t *number);

/* What follows the first `mark` in `string`, or NULL. */
const char *text_after(const char *string, const char *mark);

/* How much of `string` fits in `limit` bytes without splitting a character. */
size_t text_fit(const char *string, size_t limit);

/* Fills a fixed field, padding it with NULs. */
void text_fill(char *field, size_t size, const char *string);

#endif
