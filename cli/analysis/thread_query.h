/* --thread NAME: the threads of a name or an id. */
#ifndef TTRACE_THREAD_QUERY_H
#define TTRACE_THREAD_QUERY_H

#include "cli/analysis/tree.h"

struct thread_query {
    const char *text;
    bool has_matched; /* in any profile so far */
};

/* Sets chosen[thread] for those with that id or name, as it is or as --by thread shows it. If there
 * are none, for those whose names it matches as a pattern. */
void thread_query_match(struct thread_query *query, const struct tree *tree, bool *chosen);

/* Call after the last profile. Exits if it matched in none. */
void thread_query_check(const struct thread_query *query);

#endif
