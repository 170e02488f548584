/* The names that occur in the input, to check a NAME against. */
#ifndef TTRACE_KNOWN_NAMES_H
#define TTRACE_KNOWN_NAMES_H

#include "cli/analysis/tree.h"
#include "cli/base/key_set.h"

enum name_role {
    ROLE_CATEGORY = 1,
    ROLE_TIMED = 2, /* a function or another scope */
    ROLE_SAMPLED = 4,
    ROLE_ANY = ROLE_CATEGORY | ROLE_TIMED | ROLE_SAMPLED,
};

/* All zeros is empty. */
struct known_names {
    struct key_set names;
    unsigned char *roles; /* for each name */
};

void known_names_add(struct known_names *known_names, const struct tree *tree);
void known_names_free(struct known_names *known_names);

/* The roles that an interned name has had; 0 if it is unknown. */
unsigned known_names_roles(const struct known_names *known_names, const char *name);

/* Exits, with the nearest names that would do, unless `name` has one of `roles`. The message
 * starts with `place`. */
void known_names_require(const struct known_names *known_names, const char *place, const char *name,
                         unsigned roles);

#endif
