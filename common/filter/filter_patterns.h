/* A filter in memory: what filter_parse.c makes and filter.c applies. */
#ifndef TTRACE_FILTER_PATTERNS_H
#define TTRACE_FILTER_PATTERNS_H

#include <stdbool.h>
#include <stddef.h>

struct filter;

enum filter_rule { FILTER_CATEGORY, FILTER_INCLUDE, FILTER_EXCLUDE, FILTER_YIELDS };

/* What a pattern's prefix makes of it: none, "file:" or "lib:". */
enum filter_kind { FILTER_NAME, FILTER_FILE, FILTER_LIBRARY };

/* One pattern of a rule. */
struct filter_pattern {
    enum filter_rule rule;
    unsigned line;
    const char *category; /* of a FILTER_CATEGORY */
    const char *written;
    const char *unquoted;
    const char *glob; /* the same without its prefix */
    enum filter_kind kind;
};

/* An empty filter for this text, or NULL if memory ran out. */
struct filter *filter_create(const char *text, size_t length);

/* Adds a copy, which overrules the patterns before it. False if memory ran out. */
bool filter_add(struct filter *filter, const struct filter_pattern *pattern);

#endif
