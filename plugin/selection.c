#include "plugin/selection.h"

#include "common/filter/filter.h"
#include "plugin/heap.h"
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

    if (top && here && !strncmp(here, top, strlen(top)) && here[strlen(top)] == '/')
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

static struct filter_verdict ask_filter(const struct selection *selection,
                                        const struct selection_function *function, const char *name)
{
    if (!selection->filter)
        return (struct filter_verdict){0};

    char *variant = name_complete_variant(function->symbol, name, selection->demangler);
    struct filter_function subject = {
        .name = name,
        .symbol = name_symbol(function->symbol),
        .other_symbol = variant,
        .file = function->file,
        .folder = selection->subfolder,
        .system = function->system,
        .generated = function->generated,
        .trivial = function->trivial,
    };
    struct filter_verdict verdict = filter_apply(selection->filter, &subject);
    free(variant);
    return verdict;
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

struct selection_choice selection_choose(struct selection *selection,
                                         const struct selection_function *function)
{
    if (function->never || (!function->annotated && !selection->filter))
        return (struct selection_choice){.kind = SELECTION_NONE};

    char *name = name_from_symbol(function->symbol, selection->demangler);
    struct filter_verdict verdict = ask_filter(selection, function, name);
    const char *category = function->category ? function->category : verdict.category;
    bool timed = function->annotated || verdict.timed;
    if (!timed && !category) {
        free(name);
        return (struct selection_choice){.kind = SELECTION_NONE};
    }
    return (struct selection_choice){
        .kind = timed ? SELECTION_TIMED : SELECTION_SAMPLED,
        .name = keep(selection, name),
        .category = category ? keep(selection, strdup(category)) : NULL,
        .rule = describe_rule(selection, function, &verdict),
    };
}

void selection_list(struct selection *selection, const struct selection_function *function,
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
