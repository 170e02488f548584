/* Exact values of JSON numbers, and of numbers in strings. A double would lose the last digits of a
 * time, and strtod() follows the locale. */
#ifndef TTRACE_JSON_NUMBER_H
#define TTRACE_JSON_NUMBER_H

#include "cli/input/json/json_reader.h"

/* False unless the token is digits alone, and fits. */
bool json_unsigned(struct json_token token, uint64_t *value);

/* Rounds a number of microseconds to nanoseconds. False if it is no number, or so large that the
 * difference of two might overflow. */
bool json_microseconds(struct json_token token, int64_t *ns);

#endif
