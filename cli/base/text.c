#include "cli/base/text.h"

#include "cli/base/allocate.h"

#include <langinfo.h>
#include <locale.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <wchar.h>

static bool unicode;

void text_set_locale(void)
{
    const char *locale = setlocale(LC_CTYPE, "");

    unicode = strcmp(nl_langinfo(CODESET), "UTF-8") == 0;
    if (!locale || strcmp(locale, "C") == 0)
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

static const char *ellipsis(void)
{
    return unicode ? "…" : "...";
}

/* Skips the characters that fit in `width` columns or, with `at_least`, that fill them. */
static const char *skip_columns(const char *text, size_t width, bool at_least)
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

/* Replaces `text` by its start and its end, of which the start gets `head_percent` of the room. */
static char *elide(char *text, size_t width, size_t head_percent)
{
    size_t whole = text_width(text), mark = text_width(ellipsis());

    if (whole <= width)
        return text;
    if (width <= mark) {
        text[skip_columns(text, width, false) - text] = '\0';
        return text;
    }

    size_t head = (width - mark) * head_percent / 100, tail = width - mark - head;
    char *short_text = allocate_printf("%.*s%s%s", (int)(skip_columns(text, head, false) - text),
                                       text, ellipsis(), skip_columns(text, whole - tail, true));
    free(text);
    return short_text;
}

/* Copies a name without what stands inside more than `limit` pairs of angle brackets. NULL if the
 * brackets do not pair up, as in operator<. */
static char *drop_arguments(const char *name, size_t limit)
{
    char *copy = allocate(strlen(name) + 1, sizeof "<..."), *end = copy;
    size_t depth = 0;

    for (; *name && (*name != '>' || depth); name++) {
        depth -= *name == '>';
        if (depth <= limit)
            *end++ = *name;
        if (*name == '<' && depth++ == limit)
            end = stpcpy(end, ellipsis());
    }
    if (!*name && !depth)
        return copy;
    free(copy);
    return NULL;
}

/* Cuts off the fewest outer namespaces that make the name fit, if its class can stay. */
static void drop_namespaces(char *text, size_t width)
{
    size_t mark = strlen(ellipsis());

    for (char *at = text; (at = strchr(at, ':')) && at[1] == ':' && strstr(at + 2, "::"); at += 2) {
        if (text_width(ellipsis()) + text_width(at) <= width && (size_t)(at - text) >= mark) {
            memmove(mempcpy(text, ellipsis(), mark), at, strlen(at) + 1);
            return;
        }
    }
}

char *text_fit(const char *name, size_t width)
{
    char *text = text_escape(name);

    for (size_t limit = 3; limit-- > 0 && text_width(text) > width;) {
        char *shorter = drop_arguments(text, limit);

        if (!shorter)
            break;
        free(text);
        text = shorter;
    }
    if (text_width(text) > width)
        drop_namespaces(text, width);
    return elide(text, width, 40);
}

char *text_fit_path(const char *path, size_t width)
{
    char *text = text_escape(path);
    bool is_cut = text_width(text) > width && width > text_width(ellipsis());

    text = elide(text, width, 0);

    /* A piece of a folder's name says nothing. */
    char *rest = text + (is_cut ? strlen(ellipsis()) : 0), *slash = strchr(rest, '/');
    if (is_cut && slash)
        memmove(rest, slash, strlen(slash) + 1);
    return text;
}

const char *text_list_separator(size_t index, size_t count, const char *last)
{
    return index == 0 ? "" : index + 1 == count ? last : ", ";
}
