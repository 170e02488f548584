#include "plugin/libc_names.h"

#include "common/base/affix.h"
#include "common/base/array.h"
#include "plugin/heap.h"

#include <string.h>

/* A copy of what is between the two, or NULL if the text does not have them. */
static char *between(const char *text, const char *prefix, const char *suffix)
{
    size_t length = strlen(text), around = strlen(prefix) + strlen(suffix);

    if (length <= around || !starts_with(text, prefix) || !ends_with(text, suffix))
        return NULL;
    return must_have(strndup(text + strlen(prefix), length - around));
}

char *libc_source_name(const char *symbol)
{
    static const char *const affixes[][2] = {
        {"__", "_chk"}, {"__", "_2"}, {"__isoc99_", ""}, {"__isoc23_", ""}, {"__xpg_", ""},
    };

    /* Compilers call these where only equality matters. */
    if (!strcmp(symbol, "bcmp") || !strcmp(symbol, "__memcmpeq"))
        symbol = "memcmp";
    for (size_t i = 0; i < ARRAY_COUNT(affixes); i++) {
        char *name = between(symbol, affixes[i][0], affixes[i][1]);

        if (name)
            return name;
    }
    return must_have(strdup(symbol));
}

char *libc_small_file_name(const char *name)
{
    return between(name, "", "64");
}

bool libc_allocates(const char *name)
{
    static const char *const names[] = {
        "malloc",       "calloc",         "realloc",         "free",
        "memalign",     "aligned_alloc",  "posix_memalign",  "reallocarray",
        "operator new", "operator new[]", "operator delete", "operator delete[]",
    };

    for (size_t i = 0; i < ARRAY_COUNT(names); i++)
        if (!strcmp(name, names[i]))
            return true;
    return false;
}
