#include "cli/input/base/input_error.h"

#include <stdarg.h>
#include <stdio.h>

bool input_fail(struct input_error *error, enum input_fault fault, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(error->cause, sizeof error->cause, format, arguments);
    va_end(arguments);
    error->fault = fault;
    return false;
}
