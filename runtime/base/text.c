#include "runtime/base/text.h"

#include <string.h>

void text_add_bytes(struct text *text, const char *bytes, size_t length)
{
    size_t room = text->size - 1 - text->length;

    if (length > room) {
        length = room;
        text->cut = true;
    }
    memcpy(text->bytes + text->length, bytes, length);
    text->length += length;
    text->bytes[text->length] = '\0';
}

void text_add(struct text *text, const char *string)
{
    text_add_bytes(text, string, strlen(string));
}

void text_add_number(struct text *text, uint64_t number)
{
    char digits[20];
    size_t first = sizeof digits;

    do
        digits[--first] = (char)('0' + number % 10);
    while (number /= 10);
    text_add_bytes(text, digits + first, sizeof digits - first);
}

bool text_read_number(const char **cursor, uint64_t *number)
{
    const char *start = *cursor;

    for (*number = 0; **cursor >= '0' && **cursor <= '9'; ++*cursor)
        if (__builtin_mul_overflow(*number, 10, number) ||
            __builtin_add_overflow(*number, **cursor - '0', number))
            return false;
    return *cursor != start;
}

const char *text_after(const char *string, const char *mark)
{
    for (; *string; string++) {
        size_t same = 0;

        while (mark[same] && string[same] == mark[same])
            same++;
        if (!mark[same])
            return string + same;
    }
    return NULL;
}

size_t text_fit(const char *string, size_t limit)
{
    size_t length = 0;

    while (length < limit && string[length])
        length++;
    for (int back = 0; back < 3 && length == limit - back && (string[length] & 0xc0) == 0x80;
         back++)
        length -= length > 0;
    return length;
}

void text_fill(char *field, size_t size, const char *string)
{
    size_t length = text_fit(string, size);

    memcpy(field, string, length);
    memset(field + length, 0, size - length);
}
