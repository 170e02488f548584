#include "cli/output/shorten.h"

#include "cli/base/allocate.h"
#include "cli/base/text.h"

#include <stdlib.h>
#include <string.h>

static const char *ellipsis(void)
{
    return text_unicode() ? "…" : "...";
}

/* Replaces `text` by its start and its end, of which the start gets `head_percent` of the room. */
static char *elide(char *text, size_t width, size_t head_percent)
{
    size_t whole = text_width(text), mark = text_width(ellipsis());

    if (whole <= width)
        return text;
    if (width <= mark) {
        text[text_skip_columns(text, width, false) - text] = '\0';
        return text;
    }

    size_t head = (width - mark) * head_percent / 100, tail = width - mark - head;
    char *short_text =
        allocate_printf("%.*s%s%s", (int)(text_skip_columns(text, head, false) - text), text,
                        ellipsis(), text_skip_columns(text, whole - tail, true));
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

char *shorten_name(const char *name, size_t width)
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

char *shorten_path(const char *path, size_t width)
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
