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

/* A function, as the compiler knows it. Zeros are the defaults. */
struct selection_function {
    const char *symbol; /* the assembler name; a leading '*' or '\1' is ignored */
    const char *file;   /* as #line gives it, before any -ffile-prefix-map; may be NULL */
    unsigned line;
    bool annotated;       /* has the attribute `ttrace` */
    const char *category; /* that attribute's argument, or NULL */
    bool never;           /* has the attribute `no_ttrace` */
    bool system;          /* defined in a system header, or if it is external, declared in one */
    bool external;        /* only declared here; see selection_callee() */
    bool exported;        /* other files may call it with only a declaration */
    bool always_inline;
    bool generated; /* by the compiler; a lambda's body is the user's, and is not */
    bool trivial;   /* declared inline, with no loop and no call */
};

enum selection_kind { SELECTION_NONE, SELECTION_TIMED, SELECTION_SAMPLED };

/* With SELECTION_NONE the strings are NULL. */
struct selection_choice {
    enum selection_kind kind;
    const char *name;     /* as reports show it */
    const char *category; /* NULL if it takes its caller's; equal categories are equal pointers */
    const char *rule;     /* what chose it: "attribute", or "app.filter:3: include parse_*" */
    bool library;         /* it is what `lib:` takes: a system header's, or external */
    /* Of an external function: it may be the program's own, and traced, in another file. */
    bool may_be_traced;
    /* Of a timed definition: a `lib:` rule times the calls of it from other files too. The back end
     * then defines selection_timed_marker(), and those calls open no scope where they find it. */
    bool timed_by_callers;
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

/* Where the compiler runs, from the filter's folder, if that is below it. Otherwise NULL. */
const char *selection_folder(const struct selection *selection);

#define SELECTION_BAD_ARGUMENTS                                                                    \
    "the attribute 'ttrace' takes one string literal, its category, or nothing"
#define SELECTION_NEEDLESS_ARGUMENT "the attribute 'no_ttrace' takes no argument"

/* Checks the argument of a `ttrace` attribute, `length` bytes without the literal's final NUL.
 * Returns a static error, to be raised at the attribute, or NULL. */
const char *selection_check_category(const char *category, size_t length);

/* Decides. It prints nothing, and may be asked again about the same function. */
struct selection_choice selection_choose(struct selection *selection,
                                         const struct selection_function *function);

/* The same for a function that is part of the program. It notes the literal names that match, and
 * with the option `list` prints the choice to stderr, once however often it is asked. */
struct selection_choice selection_record(struct selection *selection,
                                         const struct selection_function *function);

/* Describes a function that this file calls and does not define. */
struct selection_function selection_callee(const char *symbol, bool system);

/* Whether a `lib:` rule gives a category to this function, which no system header declares, and so
 * says that it is not the program's own. `lib:*` says no such thing. */
bool selection_names_as_library(const struct selection *selection, const char *symbol);

/* Whether the filter takes a function that optimisers call where the source does not: memcpy(). */
bool selection_takes_implied_calls(struct selection *selection);

/* Whether a `yields` rule names this callee. It notes the literal names that match. */
bool selection_yields(struct selection *selection, const char *symbol);

/* The name of a weak, exported byte that says "the definition of `symbol` is timed". */
const char *selection_timed_marker(struct selection *selection, const char *symbol);

/* A unit's `rules` and `shared_rules` (common/abi/abi.h), from what was noted so far. */
struct selection_rules {
    const char *text; /* valid until the next call; NULL if there is no such name */
    size_t size;      /* with the final empty string's NUL */
};
struct selection_rules selection_matched_names(struct selection *selection);
struct selection_rules selection_all_names(struct selection *selection);

/* A symbol for the second, which is the same for all objects that are built with one filter. */
const char *selection_all_names_symbol(struct selection *selection);

#ifdef __cplusplus
}
#endif

#endif
