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
    const char *folder; /* where the compiler ran, from the filter's folder; it may be empty */
    /* `lib:` takes a function that is either of these two. A site that a trace marks as a library's
     * counts as `system`. */
    bool system;    /* defined in a system header, or if it is external, declared in one */
    bool external;  /* the calling file only declares it */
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

/* Whether there is a `yields` rule, and whether one names this function. */
bool filter_has_yields(const struct filter *filter);
bool filter_yields(const struct filter *filter, const struct filter_function *function);

/* The patterns are numbered from 0. filter_literal_name() gives one without its quotes, or NULL if
 * it is a file's or has a wildcard. */
size_t filter_pattern_count(const struct filter *filter);
const char *filter_literal_name(const struct filter *filter, size_t number);

/* Sets matched[number] for each literal name that the function matches, even if a later rule
 * overrules it. `called` asks about the `yields` rules, in place of the others. */
void filter_mark_literals(const struct filter *filter, const struct filter_function *function,
                          bool called, bool *matched);

/* How a NAME that a user typed matches a name, by the rules of a filter's pattern. `symbol` may be
 * NULL. A later value is a closer match. */
enum filter_likeness {
    FILTER_UNLIKE,
    FILTER_ALIKE, /* by a wildcard, or without template arguments or an anonymous namespace */
    FILTER_SAME,  /* it is the very name, or the symbol */
};
enum filter_likeness filter_compare_name(const char *pattern, const char *name, const char *symbol);

#endif
