/* "Trace this function, as what?" The plugin's options, and the decision that follows from them and
 * from a function's attributes. Every back end asks here, so that all compilers agree.
 *
 * Every string that is returned lives as long as the selection. An error is a whole message for the
 * back end to raise as a compile error, after "ttrace: ". Running out of memory ends the compiler.
 */
#ifndef TTRACE_SELECTION_H
#define TTRACE_SELECTION_H

#include "common/filter/symbol_name.h"

#include <stdbool.h>

#ifdef __cplusplus
extern "C" {
#endif

struct selection;

/* A function definition, as the compiler knows it. Zeros are the defaults. */
struct selection_function {
    const char *symbol; /* the assembler name; a leading '*' or '\1' is ignored */
    const char *file;   /* as #line gives it, before any -ffile-prefix-map; may be NULL */
    unsigned line;
    bool annotated;       /* has the attribute `ttrace` */
    const char *category; /* that attribute's argument, or NULL */
    bool never;           /* has the attribute `no_ttrace` */
    bool system;          /* defined in a system header */
    bool generated;       /* by the compiler; a lambda's body is the user's, and is not */
    bool trivial;         /* declared inline, with no loop and no call */
};

enum selection_kind { SELECTION_NONE, SELECTION_TIMED, SELECTION_SAMPLED };

/* With SELECTION_NONE the strings are NULL. */
struct selection_choice {
    enum selection_kind kind;
    const char *name;     /* as reports show it */
    const char *category; /* NULL if it takes its caller's; equal categories are equal pointers */
    const char *rule;     /* what chose it: "attribute", or "app.filter:3: include parse_*" */
};

/* `demangler` is the compiler's own, for the symbols that the C++ library cannot read, or NULL. */
struct selection *selection_create(name_demangler *demangler);
void selection_free(struct selection *selection);

/* Takes one -fplugin-arg-ttrace-KEY[=VALUE]; `value` is NULL if there is none. `filter` reads the
 * file at once. Returns an error, or NULL. */
const char *selection_set_option(struct selection *selection, const char *key, const char *value);

/* The same for "KEY[=VALUE]" in one piece, as Clang passes it. */
const char *selection_set_argument(struct selection *selection, const char *argument);

/* The filter's path as the user gave it, for the depfile, or NULL. */
const char *selection_filter_path(const struct selection *selection);

/* A made-up file name that changes with the filter's text, or NULL if there is no filter.
 *
 * Compiler caches know nothing of the filter: ccache goes by the preprocessor's output, and by the
 * files that its line markers name. So under -E a back end prints one marker with the filter's
 * path, and one with this name. */
const char *selection_filter_stamp(const struct selection *selection);

/* Whether any function can be sampled: the filter has a `category` rule. */
bool selection_has_categories(const struct selection *selection);

#define SELECTION_BAD_ARGUMENTS                                                                    \
    "the attribute 'ttrace' takes one string literal, its category, or nothing"
#define SELECTION_NEEDLESS_ARGUMENT "the attribute 'no_ttrace' takes no argument"

/* Checks the argument of a `ttrace` attribute, `length` bytes without the literal's final NUL.
 * Returns a static error, to be raised at the attribute, or NULL. */
const char *selection_check_category(const char *category, size_t length);

/* Decides. It prints nothing, and may be asked again about the same function. */
struct selection_choice selection_choose(struct selection *selection,
                                         const struct selection_function *function);

/* With the option `list`, prints a function that was selected to stderr, once however often it is
 * passed. Otherwise it does nothing. */
void selection_list(struct selection *selection, const struct selection_function *function,
                    const struct selection_choice *choice);

#ifdef __cplusplus
}
#endif

#endif
