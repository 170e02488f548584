/* Chooses a first category for each file of a source tree. */
#ifndef TTRACE_INIT_CATEGORIES_H
#define TTRACE_INIT_CATEGORIES_H

#include "cli/init/conventions.h"
#include "cli/init/source_tree.h"

/* Its texts are interned. */
struct file_category {
    const struct source_file *file;
    enum file_role role;
    const char *name;      /* NULL for a header that needs no category */
    const char *folder;    /* all below this folder share the category; or NULL */
    const char *stem_glob; /* all with such a stem and the file's ending share it; or NULL */
};

/* Returns one for each file of the tree, in its order. The caller frees the array.
 *
 * A category is a component of the program, such as src/net/ with include/net/. A component that
 * holds most of the program is split: each source is a category, along with its header. */
struct file_category *categories_choose(const struct source_tree *tree);

#endif
