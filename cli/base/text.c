#include "cli/base/text.h"

#include "cli/base/allocate.h"

#include <ctype.h>
#include <langinfo.h>
#include <locale.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <wchar.h>

static bool unicode;

void text_set_locale(void)
{
    setlocale(LC_CTYPE, "");
    unicode = strcmp(nl_langinfo(CODESET), "UTF-8") == 0;
    setlocale(LC_CTYPE, "C.UTF-8");
}

bool text_unicode(void)
{
    return unicode;
}

struct character {
    size_t length;
    wchar_t code; /* 0 for a byte that starts no character */
    int width;    /* negative if it is not printable */
};

static struct character next_character(const char *text)
{
    wchar_t code;
    size_t length = mbrtowc(&code, text, MB_CUR_MAX, &(mbstate_t){0});

    if (length == 0 || length > MB_CUR_MAX)
        return (struct character){1, 0, -1};
    return (struct character){length, code, wcwidth(code)};
}

/* These count as printable, but would reverse the figures that follow them on the line. */
static bool changes_direction(wchar_t code)
{
    return code == 0x61c || code == 0x200e || code == 0x200f ||
           (code >= 0x202a && code <= 0x202e) || (code >= 0x2066 && code <= 0x2069);
}

char *text_escape(const char *text)
{
    char *escaped = allocate(strlen(text) + 1, sizeof "\\xff"), *end = escaped;

    while (*text) {
        struct character next = next_character(text);

        if (next.width >= 0 && !changes_direction(next.code))
            end = mempcpy(end, text, next.length);
        else if (*text == '\n' || *text == '\t' || *text == '\r')
            end += sprintf(end, "\\%c", *text == '\n' ? 'n' : *text == '\t' ? 't' : 'r');
        else if (next.length == 1)
            end += sprintf(end, "\\x%02x", (unsigned char)*text);
        else
            end += sprintf(end, next.code > 0xffff ? "\\U%08x" : "\\u%04x", (unsigned)next.code);
        text += next.length;
    }
    return escaped;
}

size_t text_width(const char *text)
{
    size_t width = 0;

    while (*text) {
        struct character next = next_character(text);

        width += (size_t)abs(next.width);
        text += next.length;
    }
    return width;
}

const char *text_skip_columns(const char *text, size_t width, bool at_least)
{
    for (size_t used = 0; *text;) {
        struct character next = next_character(text);

        if (next.width && (at_least ? used >= width : used + (size_t)abs(next.width) > width))
            break;
        used += (size_t)abs(next.width);
        text += next.length;
    }
    return text;
}

char *text_next_line(char **text, size_t width)
{
    char *line = *text;
    size_t fitting = (size_t)(text_skip_columns(line, width, false) - line);
    char *gap = line[fitting] ? memrchr(line, ' ', fitting + 1) : NULL;

    /* A number stays with its unit. */
    if (gap && gap > line && isdigit((unsigned char)gap[-1]) &&
        memchr(line, ' ', (size_t)(gap - line)))
        gap = memrchr(line, ' ', (size_t)(gap - line));
    gap = gap ? gap : strchr(line + fitting, ' ');
    if (gap)
        *gap = '\0';
    *text = gap ? gap + 1 : NULL;
    return line;
}

const char *text_list_separator(size_t index, size_t count, const char *last)
{
    return index == 0 ? "" : index + 1 == count ? last : ", ";
}
