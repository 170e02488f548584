#include "plugin/own_path.h"

#include "plugin/heap.h"

#include <dlfcn.h>
#include <libgen.h>
#include <stdlib.h>
#include <string.h>

const char *own_path(void)
{
    static const char *path;
    Dl_info library;

    if (!path && dladdr(&path, &library)) {
        const char *resolved = realpath(library.dli_fname, NULL);
        path = resolved ? resolved : library.dli_fname;
    }
    return path ? path : "";
}

char *own_path_beside(unsigned levels, const char *name)
{
    char *copy = must_have(strdup(own_path())), *folder = dirname(copy);

    while (levels--)
        folder = dirname(folder);
    char *path = format_text("%s/%s", folder, name);
    free(copy);
    return path;
}
