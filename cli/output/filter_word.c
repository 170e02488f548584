#include "cli/output/filter_word.h"

#include "cli/base/allocate.h"
#include "cli/base/names.h"
#include "common/filter/filter_mistakes.h"

#include <stdlib.h>
#include <string.h>

#define GLOB_SPECIAL "*?[\\\""

static const char *intern_and_free(char *text)
{
    const char *name = name_intern(text);

    free(text);
    return name;
}

/* Puts a backslash before each of `special`. */
static const char *escape(const char *text, const char *special)
{
    char *escaped = allocate(strlen(text) + 1, 2), *end = escaped;

    for (; *text; text++) {
        if (strchr(special, *text))
            *end++ = '\\';
        *end++ = *text;
    }
    return intern_and_free(escaped);
}

/* Puts `stand_in` for each of `unwanted`, and for each character that no filter may hold. */
static const char *replace(const char *text, const char *unwanted, char stand_in)
{
    char *replaced = allocate(strlen(text) + 1, 1), *end = replaced;

    for (size_t size; *text; text += size ? size : 1) {
        if (filter_character_mistake(text, strlen(text), &size) || strchr(unwanted, *text))
            *end++ = stand_in;
        else
            end = mempcpy(end, text, size);
    }
    return intern_and_free(replaced);
}

static const char *quote_name(const char *word)
{
    static const char plain[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_:";

    return name_printf(word[strspn(word, plain)] ? "\"%s\"" : "%s", word);
}

const char *filter_word_function(const char *name)
{
    return quote_name(escape(name, GLOB_SPECIAL));
}

const char *filter_word_file(const char *path, const char *glob)
{
    return name_printf(strpbrk(path, " \t,;'") ? "file:\"%s%s\"" : "file:%s%s",
                       replace(escape(path, GLOB_SPECIAL ":"), "", '*'), glob);
}

const char *filter_word_category(const char *name)
{
    return quote_name(name);
}

const char *filter_word_plain_category(const char *name)
{
    return replace(name, " \t\"'\\*?,;:#()", '_');
}
