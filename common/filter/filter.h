/* A filter file: which functions are timed, and which category each belongs to.
 * docs/choosing-functions.md has the rules. It uses the heap, so it is not for the runtime. */
#ifndef TTRACE_FILTER_H
#define TTRACE_FILTER_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

struct filter;

/* "app.filter:3: unknown rule 'inclde'; ...", in valid UTF-8 with no control character from the
 * file. */
struct filter_error {
    char message[1024];
};

/* The function that is asked about. Only `name` is required. */
struct filter_function {
    const char *name;         /* qualified, with template arguments and without parameters */
    const char *symbol;       /* the mangled name */
    const char *other_symbol; /* a constructor or a destructor has two */
    const char *file;
    /* The same file's path from the filter's folder, where `file` is relative to another one. */
    const char *file_from_filter;
    bool system;    /* defined in a system header */
    bool generated; /* by the compiler */
    bool trivial;   /* declared inline, with no loop and no call */
};

/* The pattern that decided, and its line. */
struct filter_match {
    const char *pattern; /* as it was written; NULL where the answer is "no" or "none" */
    unsigned line;
};

/* Its strings live as long as the filter. */
struct filter_verdict {
    bool timed;
    const char *category; /* or NULL */
    struct filter_match timed_by, category_by;
};

/* Each returns the filter, or NULL with `error` set. `path` is for messages alone in the second. */
struct filter *filter_load(const char *path, struct filter_error *error);
struct filter *filter_parse(const char *path, const char *text, size_t length,
                            struct filter_error *error);

/* NULL is allowed. */
void filter_free(struct filter *filter);

bool filter_has_categories(const struct filter *filter);

/* A hash of the text that it was read from. */
uint32_t filter_digest(const struct filter *filter);

struct filter_verdict filter_apply(const struct filter *filter,
                                   const struct filter_function *function);

#endif
