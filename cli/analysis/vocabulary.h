/* The names that occur in the input, to check a NAME against. */
#ifndef TTRACE_VOCABULARY_H
#define TTRACE_VOCABULARY_H

#include "cli/analysis/tree.h"
#include "cli/base/key_set.h"

enum name_role {
    ROLE_CATEGORY = 1,
    ROLE_TIMED = 2, /* a function or another scope */
    ROLE_SAMPLED = 4,
    ROLE_ANY = ROLE_CATEGORY | ROLE_TIMED | ROLE_SAMPLED,
};

/* All zeros is empty. */
struct vocabulary {
    struct key_set names;
    unsigned char *roles; /* for each name */
};

void vocabulary_add(struct vocabulary *vocabulary, const struct tree *tree);
void vocabulary_free(struct vocabulary *vocabulary);

/* The roles that an interned name has had; 0 if it is unknown. */
unsigned vocabulary_roles(const struct vocabulary *vocabulary, const char *name);

/* Exits, with the nearest names that would do, unless `name` has one of `roles`. The message
 * starts with `place`. */
void vocabulary_require(const struct vocabulary *vocabulary, const char *place, const char *name,
                        unsigned roles);

#endif
