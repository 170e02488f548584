/* lib/ttrace.so: learns which compiler has loaded it, and opens that one's back end (back_end.h).
 * It is built without any compiler's headers, so that one file serves them all. */
#include "plugin/heap.h"
#include "plugin/own_path.h"

#include <dirent.h>
#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define EXPORT __attribute__((visibility("default")))
#define SUFFIX ".so"

struct compiler {
    const char *title, *family;
    const char *version; /* starts with the major version */
};

static int is_back_end(const struct dirent *entry)
{
    const char *suffix = strrchr(entry->d_name, '.');
    return suffix && !strcmp(suffix, SUFFIX);
}

static void print_back_ends(const char *folder)
{
    struct dirent **entries = NULL;
    int count = scandir(folder, &entries, is_back_end, versionsort);

    fprintf(stderr, "%s has %s", folder, count > 0 ? "" : "none");
    for (int i = 0; i < count; i++) {
        const char *name = entries[i]->d_name;
        fprintf(stderr, "%s%.*s", i ? ", " : "", (int)(strlen(name) - strlen(SUFFIX)), name);
        free(entries[i]);
    }
    free(entries);
}

static void explain_missing(const struct compiler *compiler, int major, const char *folder)
{
    fprintf(stderr, "ttrace: error: no back end for %s %.*s; ", compiler->title,
            (int)strspn(compiler->version, "0123456789."), compiler->version);
    print_back_ends(folder);
    if (!strcmp(compiler->family, "gcc"))
        fprintf(stderr, ". Install gcc-%d-plugin-dev", major);
    else
        fprintf(stderr, ". Install libclang-%d-dev and llvm-%d-dev", major, major);
    fputs(", then build and install ttrace again\n", stderr);
}

/* Returns the library, or NULL after saying why not. */
static void *open_back_end(const struct compiler *compiler)
{
    int major = (int)strtol(compiler->version, NULL, 10);
    char *folder = own_path_beside(0, "ttrace");
    char *path = format_text("%s/%s-%d" SUFFIX, folder, compiler->family, major);
    void *library = dlopen(path, RTLD_NOW);

    if (!library && access(path, F_OK) != 0)
        explain_missing(compiler, major, folder);
    else if (!library)
        fprintf(stderr, "ttrace: error: %s; build ttrace again, with this %s's development files\n",
                dlerror(), compiler->title);
    free(path);
    free(folder);
    return library;
}

/* ---- GCC calls plugin_init() ---- */

/* How GCC's struct plugin_gcc_version starts. */
struct gcc_version {
    const char *base;
};

typedef int gcc_init(void *arguments, struct gcc_version *version);

EXPORT int plugin_is_GPL_compatible;

EXPORT int plugin_init(void *arguments, struct gcc_version *version)
{
    void *library = open_back_end(&(struct compiler){"GCC", "gcc", version->base});
    gcc_init *init = library ? (gcc_init *)dlsym(library, "plugin_init") : NULL;

    return init ? init(arguments, version) : 1;
}

/* ---- Clang calls nothing, so a constructor asks it ---- */

/* libstdc++'s std::string. Text as long as a version's is on the heap. */
struct cxx_string {
    char *text;
    size_t length;
    char inside[16];
};

#define CLANG_FULL_VERSION "_ZN5clang19getClangFullVersionB5cxx11Ev"

__attribute__((constructor)) static void load_into_clang(void)
{
    if (dlsym(RTLD_DEFAULT, "plugin_default_version_check"))
        return; /* GCC */

    struct cxx_string (*full_version)(void) = dlsym(RTLD_DEFAULT, CLANG_FULL_VERSION);
    const char *version = full_version ? strstr(full_version().text, "version ") : NULL;
    if (!version)
        fputs("ttrace: error: this compiler is neither GCC nor a Clang that is built for plugins, "
              "with libstdc++; use one of your distribution's\n",
              stderr);
    /* There is no other way to fail from here, and going on would lose the tracing in silence. */
    if (!version ||
        !open_back_end(&(struct compiler){"Clang", "clang", version + strlen("version ")}))
        _exit(EXIT_FAILURE);
}
