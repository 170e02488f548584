#include "common/filter/spellings.h"

#include "common/base/path.h"
#include "common/filter/cxx_name.h"
#include "common/filter/glob.h"

#include <stdio.h>
#include <string.h>

static const unsigned shortenings[SPELLINGS_SHORTENED] = {
    0,
    CXX_NO_ARGUMENTS,
    CXX_NO_LAST_ARGUMENTS,
    CXX_NO_ANONYMOUS_NAMESPACE,
    CXX_NO_ANONYMOUS_NAMESPACE | CXX_NO_ARGUMENTS,
    CXX_NO_ANONYMOUS_NAMESPACE | CXX_NO_LAST_ARGUMENTS,
};

static void add_text(struct spelling_list *list, const char *text)
{
    if (!text || !*text)
        return;
    for (size_t i = 0; i < list->count; i++)
        if (!strcmp(list->items[i], text))
            return;
    list->items[list->count++] = text;
}

void spellings_of(struct spellings *spellings, const char *name, const char *symbol,
                  const char *other_symbol)
{
    spellings->names.count = spellings->files.count = 0;
    add_text(&spellings->names, name);
    add_text(&spellings->names, symbol);
    add_text(&spellings->names, other_symbol);
    if (strpbrk(name, "< "))
        for (size_t i = 0; i < SPELLINGS_SHORTENED; i++)
            if (cxx_respell(spellings->shortened[i], SPELLINGS_LONGEST, name, shortenings[i]))
                add_text(&spellings->names, spellings->shortened[i]);
}

/* False if the path is too long. */
static bool add_path(struct spellings *spellings, const char *folder, const char *file)
{
    char *path = spellings->tidied[spellings->files.count];

    if (snprintf(path, PATH_MAX, "%s%s%s", folder, *folder ? "/" : "", file) >= PATH_MAX)
        return false;
    path_tidy(path);
    add_text(&spellings->files, path);
    return true;
}

void spellings_add_file(struct spellings *spellings, const char *folder, const char *file)
{
    if (!file || !*file)
        return;
    if (!add_path(spellings, "", file))
        add_text(&spellings->files, file);
    else if (folder && *folder && *file != '/')
        add_path(spellings, folder, file);
}

bool spellings_match_name(const struct spellings *spellings, const char *glob)
{
    for (size_t i = 0; i < spellings->names.count; i++)
        if (!strcmp(glob, spellings->names.items[i]) ||
            glob_matches(glob, spellings->names.items[i]))
            return true;
    return false;
}

bool spellings_match_file(const struct spellings *spellings, const char *glob)
{
    for (size_t i = 0; i < spellings->files.count; i++)
        if (glob_matches_path(glob, spellings->files.items[i]))
            return true;
    return false;
}
