/* A NAME that the user typed, matched as a filter's pattern is. In each profile an exact name wins;
 * where there is none, all that are alike match. */
#ifndef TTRACE_NAME_QUERY_H
#define TTRACE_NAME_QUERY_H

#include "cli/analysis/known_names.h"

/* Set the first two and zero the rest. */
struct name_query {
    const char *text; /* interned */
    unsigned roles;   /* what it may stand for */
    /* The roles in which it has matched so far, as the exact name and otherwise. */
    unsigned exact_roles, alike_roles;
    struct key_set categories, sites; /* the names that it has matched so far */
};

/* What it stands for in one profile. */
struct name_match {
    bool *categories; /* for each string */
    bool *sites;      /* for each site */
};

struct name_match name_query_match(struct name_query *query, const struct tree *tree);
void name_match_free(struct name_match *match);

/* Call after the last profile. Returns the roles in which it matched best. If there are none, it
 * exits with the nearest names, in a message that starts with `place`. */
unsigned name_query_check(const struct name_query *query, const struct known_names *known_names,
                          const char *place);

void name_query_free(struct name_query *query);

#endif
