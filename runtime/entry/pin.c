/* Only in libttrace.a. Keeps a library that holds the runtime from being unloaded, as the linker's
 * `-z nodelete` does for libttrace.so: the sampler, the exit handler and other modules run its
 * code. */
#include <dlfcn.h>
#include <errno.h>
#include <link.h>

/* From this library's own constructor, opening it again runs no other constructor early. */
__attribute__((constructor)) static void pin(void)
{
    int error = errno;
    struct link_map *module;
    Dl_info info;

    if (dladdr1((void *)pin, &info, (void **)&module, RTLD_DL_LINKMAP) && *module->l_name) {
        /* Naming dlopen() would get every static program a warning from the linker. */
        void *(*open_library)(const char *, int) = dlsym(RTLD_DEFAULT, "dlopen");

        if (open_library)
            open_library(module->l_name, RTLD_LAZY | RTLD_NOLOAD | RTLD_NODELETE);
    }
    errno = error;
}
