/* Why a file could not be read. */
#ifndef TTRACE_INPUT_ERROR_H
#define TTRACE_INPUT_ERROR_H

#include <stdbool.h>

enum input_fault {
    INPUT_MISSING = 1, /* there is no such file */
    INPUT_FOREIGN,     /* it is no trace at all */
    INPUT_UNUSABLE,    /* unreadable, damaged, cut, too large or too new */
};

struct input_error {
    enum input_fault fault;
    char cause[256]; /* one line that is safe on a terminal, to follow "PATH: " */
};

/* Fills in the error, and returns false. */
__attribute__((format(printf, 3, 4))) bool
input_fail(struct input_error *error, enum input_fault fault, const char *format, ...);

#endif
