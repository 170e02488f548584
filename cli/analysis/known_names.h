/* The names that occur in the input, to check a NAME against. */
#ifndef TTRACE_KNOWN_NAMES_H
#define TTRACE_KNOWN_NAMES_H

#include "cli/analysis/tree.h"
#include "cli/base/key_set.h"

enum name_role {
    ROLE_CATEGORY = 1,
    ROLE_TIMED = 2, /* a function or another scope, or a frame of perf's: it has callees */
    ROLE_SAMPLED = 4,
    ROLE_SPAN = 8,
    ROLE_ANY = ROLE_CATEGORY | ROLE_TIMED | ROLE_SAMPLED, /* that has self time */
};

/* For each site of the profile its role, and for each string whether it is a category. The caller
 * frees them. */
unsigned char *roles_of_sites(const struct profile *profile);
bool *category_strings(const struct profile *profile);

/* Whether a filter's literal name may match nothing without a word: `ttrace init` lists all of
 * libc's allocators, and few programs call every one. */
bool name_is_optional(const char *name);

/* All zeros is empty. */
struct known_names {
    struct key_set names;
    unsigned char *roles; /* for each name */
};

void known_names_add(struct known_names *known_names, const struct tree *tree);
void known_names_free(struct known_names *known_names);

/* Exits with the message that `name` has none of `roles`, and with the nearest names that would do.
 * It starts with `place`. */
__attribute__((noreturn)) void known_names_refuse(const struct known_names *known_names,
                                                  const char *place, const char *name,
                                                  unsigned roles);

#endif
