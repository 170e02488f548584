/* Builds `sites` of one unit (common/abi/abi.h). Running out of memory ends the compiler. */
#ifndef TTRACE_SITE_TABLE_H
#define TTRACE_SITE_TABLE_H

#include "common/abi/abi.h"

#include <stdbool.h>
#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

struct site_table;

struct site {
    enum ttrace_site_kind kind;
    const char *name;
    const char *symbol; /* the assembler name, as selection_function has it */
    const char *file;   /* after -ffile-prefix-map; "." and ".." are resolved here; may be NULL */
    unsigned line;
    const char *category; /* or NULL */
    bool library;
};

struct site_table *site_table_create(void);
void site_table_free(struct site_table *table);

/* Copies the site, and returns the index of its slot: the next one, or an equal site's. */
unsigned site_table_add(struct site_table *table, const struct site *site);

/* What a sampled site stores in the word. `folder` is its unit's. The site must be added too. */
uint32_t site_table_key(const struct site *site, const char *folder);

/* The `abi` of the table's unit. */
uint32_t site_table_abi(const struct site_table *table);

/* The number of slots. */
unsigned site_table_count(const struct site_table *table);

/* The packed text, valid until the next call. `size` counts all of it, the final empty
 * string's NUL too, so it is 1 for an empty table. */
const char *site_table_bytes(struct site_table *table, size_t *size);

#ifdef __cplusplus
}
#endif

#endif
