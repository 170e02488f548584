/* Which of a filter's literal names have matched in this compilation. A report names those that
 * matched in no part of the program. */
#ifndef TTRACE_LITERAL_NAMES_H
#define TTRACE_LITERAL_NAMES_H

#include "common/filter/filter.h"

/* All zeros stands for no filter. */
struct literal_names {
    const struct filter *filter;
    bool *matched; /* by the number of the pattern */
    char *list;
};

void literal_names_start(struct literal_names *names, const struct filter *filter);
void literal_names_free(struct literal_names *names);

/* As filter_mark_literals(). */
void literal_names_mark(struct literal_names *names, const struct filter_function *function,
                        bool called);

/* One of a unit's two lists (common/abi/abi.h), valid until the next call, or NULL if it is empty.
 */
enum literal_names_list { LITERAL_NAMES_MATCHED, LITERAL_NAMES_ALL };
const char *literal_names_list(struct literal_names *names, enum literal_names_list which,
                               size_t *size);

#endif
