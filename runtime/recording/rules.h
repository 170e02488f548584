/* The filter's literal names, and whether each has matched a function anywhere in the process. Both
 * functions need the lock. */
#ifndef TTRACE_RULES_H
#define TTRACE_RULES_H

/* Takes a unit's list, as in abi.h. */
void rules_add(const char *list);

/* Brings the recording up to date, if there is one. */
void rules_publish(void);

#endif
