#include "cli/base/names.h"

#include "cli/base/allocate.h"
#include "cli/base/text.h"
#include "common/base/hash_index.h"
#include "common/trace/trace_format.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_LISTED = 8 };

const char NAME_NONE[] = TRACE_NO_CATEGORY;

static char **names;
static size_t name_count;
static struct hash_index name_index;

const char *name_intern(const char *text)
{
    struct hash_search search = hash_index_search(&name_index, hash_text(text));

    if (strcmp(text, NAME_NONE) == 0)
        return NAME_NONE;
    for (uint32_t at; hash_index_next(&name_index, &search, &at);) {
        if (strcmp(names[at], text) == 0)
            return names[at];
    }
    if (!hash_index_add(&name_index, search.hash, name_count))
        out_of_memory();
    names = allocate_next(names, name_count, sizeof *names);
    return names[name_count++] = allocated(strdup(text));
}

const char *name_printf(const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    char *text = allocate_vprintf(format, arguments);
    va_end(arguments);

    const char *name = name_intern(text);
    free(text);
    return name;
}

const char *name_list(const char *const *items, size_t count, const char *last)
{
    const char *list = name_intern("");

    for (size_t i = 0; i < count && i < MOST_LISTED; i++)
        list = name_printf("%s%s%s", list, text_list_separator(i, count, last), items[i]);
    return count > MOST_LISTED ? name_printf("%s%s%zu more", list, last, count - MOST_LISTED)
                               : list;
}
