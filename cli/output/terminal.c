#include "cli/output/terminal.h"

#include "cli/base/allocate.h"
#include "cli/base/text.h"

#include <bsd/stdlib.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/param.h>
#include <unistd.h>

enum { MOST_ROWS = 40, WIDEST_PROSE = 100 };

size_t terminal_width(void)
{
    const char *columns = getenv("COLUMNS");
    long long width = columns ? strtonum(columns, 1, UINT16_MAX, NULL) : 0;
    struct winsize size;

    if (ioctl(STDOUT_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col)
        return size.ws_col;
    return width ? (size_t)width : isatty(STDOUT_FILENO) ? 80 : SIZE_MAX;
}

size_t terminal_rows_shown(size_t count)
{
    return count > MOST_ROWS + 1 && isatty(STDOUT_FILENO) ? MOST_ROWS : count;
}

bool terminal_has_colour(void)
{
    const char *no_colour = getenv("NO_COLOR"), *type = getenv("TERM");

    return isatty(STDOUT_FILENO) && !(no_colour && *no_colour) && !(type && !strcmp(type, "dumb"));
}

static void print_wrapped(char *text, size_t width)
{
    while (text) {
        fputs(text_next_line(&text, width), stdout);
        fputs(text ? "\n" : "", stdout);
    }
}

void terminal_say(const char *style, const char *format, ...)
{
    bool styled = *style && terminal_has_colour();
    size_t width = terminal_width();
    va_list arguments;

    va_start(arguments, format);
    char *raw = allocate_vprintf(format, arguments), *text = text_escape(raw);
    va_end(arguments);

    fputs(styled ? style : "", stdout);
    print_wrapped(text, width == SIZE_MAX ? width : MIN(width, WIDEST_PROSE));
    puts(styled ? STYLE_RESET : "");
    free(raw);
    free(text);
}
