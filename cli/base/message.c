#include "cli/base/message.h"

#include "cli/base/allocate.h"
#include "cli/base/command.h"
#include "cli/base/text.h"

#include <err.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

enum { PROGRESS_STEPS = 200 };

static int shown_width;

void progress_show(size_t index, size_t count)
{
    if (count > 1 && index % (count / PROGRESS_STEPS + 1) == 0 && isatty(STDERR_FILENO))
        shown_width = fprintf(stderr, "Reading trace %zu of %zu\r", index + 1, count);
}

void progress_hide(void)
{
    if (shown_width > 0)
        fprintf(stderr, "%*s\r", shown_width, "");
    shown_width = 0;
}

__attribute__((format(printf, 1, 0))) static void say(const char *format, va_list arguments)
{
    char *message = allocate_vprintf(format, arguments), *escaped = text_escape(message);
    progress_hide();
    warnx("%s", escaped);
    free(escaped);
    free(message);
}

void message_warn(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    say(format, arguments);
    va_end(arguments);
}

void message_exit(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    say(format, arguments);
    va_end(arguments);
    exit(command_error_status);
}
