#include "plugin/heap.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

void out_of_memory(void)
{
    fputs("ttrace: the compiler has run out of memory\n", stderr);
    exit(EXIT_FAILURE);
}

void *must_have(void *allocation)
{
    if (!allocation)
        out_of_memory();
    return allocation;
}

char *format_text(const char *format, ...)
{
    va_list arguments;
    char *text;

    va_start(arguments, format);
    int length = vasprintf(&text, format, arguments);
    va_end(arguments);
    return must_have(length < 0 ? NULL : text);
}
