/* A filter in memory: what filter_parse.c makes and filter.c applies. */
#ifndef TTRACE_FILTER_PATTERNS_H
#define TTRACE_FILTER_PATTERNS_H

#include "common/filter.h"

enum filter_rule { FILTER_CATEGORY, FILTER_INCLUDE, FILTER_EXCLUDE };

/* One pattern of a rule. */
struct filter_pattern {
    enum filter_rule rule;
    unsigned line;
    const char *category; /* of a FILTER_CATEGORY */
    const char *written;
    const char *glob; /* without quotes and "file:" */
    bool is_file;
};

/* Each returns NULL or false if memory ran out. */
struct filter *filter_create(void);

/* Adds a copy, which overrules the patterns before it. */
bool filter_add(struct filter *filter, const struct filter_pattern *pattern);

#endif
