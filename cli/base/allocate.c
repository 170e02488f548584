#include "cli/base/allocate.h"

#include "cli/base/command.h"

#include <err.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

void out_of_memory(void)
{
    errx(command_error_status, "out of memory"); /* message_exit() needs memory. */
}

void *allocated(void *block)
{
    if (!block)
        out_of_memory();
    return block;
}

void *allocate(size_t count, size_t size)
{
    return allocated(calloc(count ? count : 1, size));
}

void *allocate_next(void *array, size_t count, size_t size)
{
    /* The capacity is always the next power of two, so it need not be stored. */
    if ((count & (count - 1)) == 0)
        array = allocated(reallocarray(array, count ? 2 * count : 1, size));
    memset((char *)array + count * size, 0, size);
    return array;
}

char *allocate_printf(const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    char *text = allocate_vprintf(format, arguments);
    va_end(arguments);
    return text;
}

char *allocate_vprintf(const char *format, va_list arguments)
{
    char *text;

    if (vasprintf(&text, format, arguments) < 0)
        out_of_memory();
    return text;
}

void allocate_sort(void *items, size_t count, size_t size, array_order *order)
{
    if (!array_sort(items, count, size, order))
        out_of_memory();
}
