#include "cli/input/json/string_dropper.h"

#include <string.h>

static bool is_in_escape(const struct string_dropper *dropper)
{
    return dropper->after_backslash || dropper->hex_digits;
}

static void step(struct string_dropper *dropper, unsigned char byte)
{
    if (dropper->state == DROPPER_BEFORE_VALUE) {
        if (!strchr(": \t\r\n", byte))
            dropper->state = byte == '"' ? DROPPER_IN_STRING : DROPPER_OFF;
    } else if (dropper->after_backslash) {
        dropper->after_backslash = false;
        dropper->hex_digits = byte == 'u' ? 4 : 0;
    } else if (byte == '"') {
        *dropper = (struct string_dropper){0};
    } else {
        dropper->after_backslash = byte == '\\';
        dropper->hex_digits -= dropper->hex_digits > 0;
    }
}

void string_dropper_follow(struct string_dropper *dropper, const unsigned char *bytes, size_t size)
{
    for (size_t at = 0; at < size && dropper->state; at++)
        step(dropper, bytes[at]);
}

/* The parser gets the rest of an escape that it has begun, and then only the closing quote. */
size_t string_dropper_filter(struct string_dropper *dropper, unsigned char *bytes, size_t size)
{
    size_t kept = 0, at = 0;

    for (; at < size && dropper->state; at++) {
        dropper->is_dropping |= dropper->state == DROPPER_IN_STRING && !is_in_escape(dropper);
        step(dropper, bytes[at]);
        if (!dropper->is_dropping)
            bytes[kept++] = bytes[at];
    }
    if (kept < at)
        memmove(bytes + kept, bytes + at, size - at);
    return kept + size - at;
}
