/* Takes the inside of one unwanted string out of JSON on its way to the parser, which would keep
 * all of it in memory. */
#ifndef TTRACE_STRING_DROPPER_H
#define TTRACE_STRING_DROPPER_H

#include <stdbool.h>
#include <stddef.h>

/* All zeros drops nothing. Start it with DROPPER_BEFORE_VALUE just after a key. */
struct string_dropper {
    enum { DROPPER_OFF, DROPPER_BEFORE_VALUE, DROPPER_IN_STRING } state;
    bool after_backslash;
    unsigned hex_digits; /* that are still to come */
    bool is_dropping;
};

/* For bytes that the parser has had already. */
void string_dropper_follow(struct string_dropper *dropper, const unsigned char *bytes, size_t size);

/* For the bytes after those. Moves the ones to keep to the front, and returns their number. */
size_t string_dropper_filter(struct string_dropper *dropper, unsigned char *bytes, size_t size);

#endif
