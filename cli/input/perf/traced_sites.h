/* The categories that the plugin gave a program's functions, read from the tables in its binaries.
 */
#ifndef TTRACE_TRACED_SITES_H
#define TTRACE_TRACED_SITES_H

#include "cli/input/perf/symbols.h"

/* Only sites that have a category are kept. All zeros is empty. */
struct traced_sites {
    struct traced_site *items;
    size_t count;
    struct hash_index by_name, by_line;
    char **texts;
    size_t text_count;
};

void traced_sites_add(struct traced_sites *sites, const struct binary *binary,
                      const struct symbols *symbols);

/* NULL if it has none. `file` is NULL for a function whose source is not known. */
const char *traced_sites_category(const struct traced_sites *sites, const char *name,
                                  const char *file, uint32_t line);

void traced_sites_free(struct traced_sites *sites);

#endif
