#ifndef TTRACE_UTF8_H
#define TTRACE_UTF8_H

#include <stddef.h>

/* The size of the character at `text`, or 0 if it is a NUL or is not UTF-8. */
static inline size_t utf8_character_size(const unsigned char *text, size_t length)
{
    unsigned char lead = text[0];
    if (lead < 0x80)
        return lead != 0;

    size_t size = lead < 0xe0 ? 2 : lead < 0xf0 ? 3 : 4;
    if (lead < 0xc2 || lead > 0xf4 || size > length)
        return 0;
    /* The second byte rules out overlong forms, surrogates, and what lies above U+10FFFF. */
    unsigned char lowest = lead == 0xe0 ? 0xa0 : lead == 0xf0 ? 0x90 : 0x80;
    unsigned char highest = lead == 0xed ? 0x9f : lead == 0xf4 ? 0x8f : 0xbf;
    if (text[1] < lowest || text[1] > highest)
        return 0;
    for (size_t at = 2; at < size; at++)
        if ((text[at] & 0xc0) != 0x80)
            return 0;
    return size;
}

#endif
