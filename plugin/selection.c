#include "plugin/selection.h"

#include "common/abi/abi.h"
#include "common/base/affix.h"
#include "common/base/array.h"
#include "common/filter/filter.h"
#include "plugin/heap.h"
#include "plugin/libc_names.h"
#include "plugin/literal_names.h"
#include "plugin/string_set.h"

#include <libgen.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define OPTION "-fplugin-arg-ttrace-"

struct selection {
    name_demangler *demangler;
    struct filter *filter;
    const char *filter_path, *filter_stamp;
    const char *subfolder; /* the compiler's folder from the filter's, if it is below that */
    struct literal_names literals;
    bool lists;
    struct string_set strings, listed;
};

struct selection *selection_create(name_demangler *demangler)
{
    struct selection *selection = must_have(calloc(1, sizeof *selection));

    selection->demangler = demangler;
    return selection;
}

void selection_free(struct selection *selection)
{
    if (!selection)
        return;
    literal_names_free(&selection->literals);
    filter_free(selection->filter);
    string_set_free(&selection->strings);
    string_set_free(&selection->listed);
    free(selection);
}

/* Takes over `text`, and returns an equal one that lives as long as the selection. */
static const char *keep(struct selection *selection, char *text)
{
    uint32_t number = string_set_take(&selection->strings, must_have(text));
    return selection->strings.items[number];
}

/* Recursive Make compiles src/parse/lex.c as "lex.c", which `file:src/parse/` should still take. */
static void find_subfolder(struct selection *selection)
{
    char *copy = must_have(strdup(selection->filter_path));
    char *top = realpath(dirname(copy), NULL), *here = getcwd(NULL, 0);

    if (top && here && starts_with(here, top) && here[strlen(top)] == '/')
        selection->subfolder = keep(selection, strdup(here + strlen(top) + 1));
    free(here);
    free(top);
    free(copy);
}

static const char *set_filter(struct selection *selection, const char *path)
{
    struct filter_error error;

    if (!path || !*path)
        return OPTION "filter needs a file, as in " OPTION "filter=app.filter";
    /* Builds that pass CFLAGS and LDFLAGS to one command repeat their flags. */
    if (selection->filter_path && !strcmp(path, selection->filter_path))
        return NULL;
    if (selection->filter_path)
        return keep(selection, format_text("two filters, %s and %s; join them into one file",
                                           selection->filter_path, path));
    selection->filter = filter_load(path, &error);
    if (!selection->filter && *path != '/' && access(path, F_OK) != 0)
        return keep(selection, format_text("%s; if the build changes folder, give its full path",
                                           error.message));
    if (!selection->filter)
        return keep(selection, strdup(error.message));
    selection->filter_path = keep(selection, strdup(path));
    selection->filter_stamp =
        keep(selection, format_text("<ttrace-filter-%08x>", filter_digest(selection->filter)));
    literal_names_start(&selection->literals, selection->filter);
    find_subfolder(selection);
    return NULL;
}

const char *selection_set_option(struct selection *selection, const char *key, const char *value)
{
    if (!strcmp(key, "filter"))
        return set_filter(selection, value);
    if (strcmp(key, "list") != 0)
        return keep(selection, format_text("unknown option " OPTION "%s; there are " OPTION
                                           "filter=FILE and " OPTION "list",
                                           key));
    if (value)
        return OPTION "list takes no value";
    selection->lists = true;
    return NULL;
}

const char *selection_set_argument(struct selection *selection, const char *argument)
{
    size_t length = strcspn(argument, "=");

    return selection_set_option(selection, keep(selection, strndup(argument, length)),
                                argument[length] ? argument + length + 1 : NULL);
}

const char *selection_filter_path(const struct selection *selection)
{
    return selection->filter_path;
}

const char *selection_filter_stamp(const struct selection *selection)
{
    return selection->filter_stamp;
}

bool selection_has_categories(const struct selection *selection)
{
    return selection->filter && filter_has_categories(selection->filter);
}

const char *selection_folder(const struct selection *selection)
{
    return selection->subfolder;
}

const char *selection_check_category(const char *category, size_t length)
{
    if (!length)
        return "the category is empty; name one, or leave out the attribute's argument";
    if (memchr(category, '\0', length))
        return "the category holds a NUL; write it as a plain string";
    if (length == strlen("(none)") && !memcmp(category, "(none)", length))
        return "'(none)' is what reports call time with no category; choose another name";
    return NULL;
}

/* A function as the filter wants it described. */
struct subject {
    struct filter_function facts;
    char *name, *other_symbol;
};

static struct subject subject_of(const struct selection *selection,
                                 const struct selection_function *function)
{
    const char *symbol = name_symbol(function->symbol);
    bool is_libcs = function->external && function->system && strncmp(symbol, "_Z", 2) != 0;
    char *name =
        is_libcs ? libc_source_name(symbol) : name_from_symbol(symbol, selection->demangler);
    char *other = is_libcs ? libc_small_file_name(name)
                           : name_complete_variant(symbol, name, selection->demangler);

    return (struct subject){
        .facts = {.name = name,
                  .symbol = symbol,
                  .other_symbol = other,
                  .file = function->file,
                  .folder = selection->subfolder,
                  .system = function->system,
                  .external = function->external,
                  .generated = function->generated,
                  .trivial = function->trivial},
        .name = name,
        .other_symbol = other,
    };
}

static void subject_free(const struct subject *subject)
{
    free(subject->name);
    free(subject->other_symbol);
}

/* Such as _FORTIFY_SOURCE puts around memcpy(). The call inside it is what a rule takes. */
static bool is_libc_wrapper(const struct selection_function *function, const char *name)
{
    return function->system && function->always_inline && !strstr(name, "::");
}

static struct filter_verdict ask_filter(const struct selection *selection,
                                        const struct selection_function *function,
                                        const struct subject *subject)
{
    if (!selection->filter || is_libc_wrapper(function, subject->name))
        return (struct filter_verdict){0};
    return filter_apply(selection->filter, &subject->facts);
}

/* What the files that only declare a function make of their calls of it. They may have it from a
 * system header, as they have a program's own malloc(), and then its plain name is enough. */
static struct filter_verdict ask_as_callers_do(const struct selection *selection,
                                               const struct selection_function *function,
                                               const struct subject *subject)
{
    struct filter_function callee = {.name = subject->name,
                                     .symbol = subject->facts.symbol,
                                     .other_symbol = subject->other_symbol,
                                     .system = true,
                                     .external = true};

    if (!selection->filter || !function->exported)
        return (struct filter_verdict){0};
    return filter_apply(selection->filter, &callee);
}

static const char *describe_rule(struct selection *selection,
                                 const struct selection_function *function,
                                 const struct filter_verdict *verdict)
{
    const char *path = selection->filter_path, *timed = NULL, *category = NULL;

    if (function->annotated)
        timed = "attribute";
    else if (verdict->timed)
        timed = keep(selection, format_text("%s:%u: include %s", path, verdict->timed_by.line,
                                            verdict->timed_by.pattern));
    if (verdict->category && !function->category)
        category =
            keep(selection, format_text("%s:%u: category %s %s", path, verdict->category_by.line,
                                        verdict->category, verdict->category_by.pattern));
    if (timed && category)
        return keep(selection, format_text("%s; %s", timed, category));
    return timed ? timed : category;
}

static struct selection_choice choose(struct selection *selection,
                                      const struct selection_function *function,
                                      const struct subject *subject)
{
    struct filter_verdict verdict = ask_filter(selection, function, subject);
    bool timed = function->annotated || verdict.timed;

    if (function->never || (!timed && !verdict.category))
        return (struct selection_choice){.kind = SELECTION_NONE};

    struct filter_verdict callers = {0};
    if (timed)
        callers = ask_as_callers_do(selection, function, subject);
    if (!verdict.category) {
        verdict.category = callers.category;
        verdict.category_by = callers.category_by;
    }

    const char *category = function->category ? function->category : verdict.category;
    return (struct selection_choice){
        .kind = timed ? SELECTION_TIMED : SELECTION_SAMPLED,
        .name = keep(selection, strdup(subject->name)),
        .category = category ? keep(selection, strdup(category)) : NULL,
        .rule = describe_rule(selection, function, &verdict),
        .library = function->system || function->external,
        .may_be_traced = function->external && (!function->system || libc_allocates(subject->name)),
        .timed_by_callers = callers.timed,
    };
}

static void list(struct selection *selection, const struct selection_function *function,
                 const struct selection_choice *choice)
{
    if (!selection->lists || choice->kind == SELECTION_NONE)
        return;

    char *line = format_text("%s:%u: %s %s%s%s (%s)", function->file ? function->file : "<unknown>",
                             function->line, choice->kind == SELECTION_TIMED ? "timed" : "sampled",
                             choice->name, choice->category ? " in " : "",
                             choice->category ? choice->category : "", choice->rule);
    for (char *at = line; *at; at++)
        if ((unsigned char)*at < ' ' || *at == '\x7f')
            *at = '?';
    if (string_set_take_new(&selection->listed, line))
        fprintf(stderr, "ttrace: %s\n", selection->listed.items[selection->listed.count - 1]);
}

static struct selection_choice decide(struct selection *selection,
                                      const struct selection_function *function, bool records)
{
    if (!function->annotated && !selection->filter)
        return (struct selection_choice){.kind = SELECTION_NONE};

    struct subject subject = subject_of(selection, function);
    struct selection_choice choice = choose(selection, function, &subject);
    if (records) {
        literal_names_mark(&selection->literals, &subject.facts, false);
        list(selection, function, &choice);
    }
    subject_free(&subject);
    return choice;
}

struct selection_choice selection_choose(struct selection *selection,
                                         const struct selection_function *function)
{
    return decide(selection, function, false);
}

struct selection_choice selection_record(struct selection *selection,
                                         const struct selection_function *function)
{
    return decide(selection, function, true);
}

struct selection_function selection_callee(const char *symbol, bool system)
{
    return (struct selection_function){
        .symbol = symbol, .file = TTRACE_LIBRARY_FILE, .system = system, .external = true};
}

bool selection_names_as_library(const struct selection *selection, const char *symbol)
{
    struct selection_function callee = selection_callee(symbol, false);
    struct subject subject = subject_of(selection, &callee);
    struct filter_verdict verdict = ask_filter(selection, &callee, &subject);
    const char *glob = verdict.category ? strchr(verdict.category_by.pattern, ':') + 1 : "";

    subject_free(&subject);
    return glob[strspn(glob, "*\"")] != '\0';
}

bool selection_takes_implied_calls(struct selection *selection)
{
    static const char *const implied[] = {"memcpy", "memmove", "memset"};

    for (size_t i = 0; i < ARRAY_COUNT(implied); i++) {
        struct selection_function callee = selection_callee(implied[i], true);

        if (selection_choose(selection, &callee).kind != SELECTION_NONE)
            return true;
    }
    return false;
}

bool selection_yields(struct selection *selection, const char *symbol)
{
    if (!selection->filter || !filter_has_yields(selection->filter))
        return false;

    struct subject subject = subject_of(selection, &(struct selection_function){.symbol = symbol});
    bool yields = filter_yields(selection->filter, &subject.facts);
    literal_names_mark(&selection->literals, &subject.facts, true);
    subject_free(&subject);
    return yields;
}

const char *selection_timed_marker(struct selection *selection, const char *symbol)
{
    return keep(selection, format_text("ttrace.timed.%s", name_symbol(symbol)));
}

struct selection_rules selection_matched_names(struct selection *selection)
{
    struct selection_rules rules;

    rules.text = literal_names_list(&selection->literals, LITERAL_NAMES_MATCHED, &rules.size);
    return rules;
}

struct selection_rules selection_all_names(struct selection *selection)
{
    struct selection_rules rules;

    rules.text = literal_names_list(&selection->literals, LITERAL_NAMES_ALL, &rules.size);
    return rules;
}

const char *selection_all_names_symbol(struct selection *selection)
{
    return keep(selection, format_text("ttrace.rules.%08x", filter_digest(selection->filter)));
}
