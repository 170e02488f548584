/* Packs, unpacks and reads the text of a unit's sites, as abi.h defines it. */
#ifndef TTRACE_SITE_PACKING_H
#define TTRACE_SITE_PACKING_H

#include "common/abi/site_key.h"

#include <stddef.h>

/* `packed` has room for twice `size`. Returns how much of that is used. */
size_t sites_pack(const char *text, size_t size, char *packed);

/* Returns the size of the whole table, its final empty string included, and unless `text` is NULL
 * writes it there. */
size_t sites_unpack(const char *packed, char *text);

/* Reads the unpacked entry at *text, and moves past it. Returns its kind. `site` must have the file
 * of the entry before, and keeps its folder. */
char sites_read(const char **text, struct site_identity *site);

#endif
