/* What the names of folders and files commonly say about their code. All texts are interned. */
#ifndef TTRACE_CONVENTIONS_H
#define TTRACE_CONVENTIONS_H

#include "cli/base/key_set.h"
#include "cli/init/source_tree.h"

enum file_role {
    ROLE_PROGRAM,
    ROLE_BUNDLED, /* a copy of another project, as in deps/lua/ */
    ROLE_EXTRA,   /* a test, an example or documentation */
};

/* A file's role, and what gives it away: a folder, a glob for the file's stem, or neither. */
struct role_finding {
    enum file_role role;
    const char *folder; /* "deps/lua/" */
    const char *name;   /* "lua" */
    const char *stem_glob;
};

struct role_finding conventions_role(const struct source_file *file);

/* The component that a folder belongs to: its path without the parts that say nothing. So src/net/
 * and include/net/detail/ are both "net", and src/ is "".
 *
 * The part after include/ is most often the project's name, and goes too. It stays if that makes
 * one of `known`, the components that have sources. */
const char *conventions_component(const char *folder, const struct key_set *known);

/* "map" for map-inl.h and map_impl.h; otherwise the file's own stem. */
const char *conventions_unit(const struct source_file *file);

#endif
