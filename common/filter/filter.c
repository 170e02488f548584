/* Holds a filter's patterns, and finds the last that match a function. */
#include "common/filter/filter.h"

#include "common/base/array.h"
#include "common/base/hash_index.h"
#include "common/base/path.h"
#include "common/filter/cxx_name.h"
#include "common/filter/filter_patterns.h"
#include "common/filter/glob.h"
#include "common/filter/spellings.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct entry {
    enum filter_rule rule;
    unsigned line;
    char *category, *written, *unquoted, *glob;
    bool is_file, is_library, has_wildcard;
};

/* Plain names are looked up, so a generated list of thousands costs no more than one. */
struct filter {
    struct entry *entries;
    size_t entry_count, entry_room;
    struct hash_index names; /* every entry that is no file's, by its text */
    uint32_t *globs;         /* every entry that can match more than its own text */
    size_t glob_count, glob_room;
    uint32_t digest;
    bool has_categories, has_yields;
};

struct filter *filter_create(const char *text, size_t length)
{
    struct filter *filter = calloc(1, sizeof *filter);

    if (filter)
        filter->digest = hash_bytes(text, length);
    return filter;
}

void filter_free(struct filter *filter)
{
    if (!filter)
        return;
    for (size_t i = 0; i < filter->entry_count; i++) {
        free(filter->entries[i].category);
        free(filter->entries[i].written);
        free(filter->entries[i].unquoted);
        free(filter->entries[i].glob);
    }
    array_free(filter->entries, filter->entry_room, sizeof *filter->entries);
    array_free(filter->globs, filter->glob_room, sizeof *filter->globs);
    hash_index_free(&filter->names);
    free(filter);
}

bool filter_has_categories(const struct filter *filter)
{
    return filter->has_categories;
}

bool filter_has_yields(const struct filter *filter)
{
    return filter->has_yields;
}

size_t filter_pattern_count(const struct filter *filter)
{
    return filter->entry_count;
}

const char *filter_literal_name(const struct filter *filter, size_t number)
{
    const struct entry *entry = &filter->entries[number];

    return entry->is_file || entry->has_wildcard ? NULL : entry->unquoted;
}

uint32_t filter_digest(const struct filter *filter)
{
    return filter->digest;
}

static bool respell_glob(char *to, size_t size, const char *glob)
{
    return cxx_respell(to, size, strncmp(glob, "::", 2) != 0 ? glob : glob + 2, 0);
}

static char *name_glob(const char *glob)
{
    size_t size = strlen(glob) + 1;
    char *respelled = malloc(size);

    if (respelled)
        respell_glob(respelled, size, glob);
    return respelled;
}

/* Spells out that a glob may start in any folder, and that a folder has all that is below it. */
static char *file_glob(const char *glob)
{
    const char *any_folder = *glob == '/' ? "" : "**/";
    size_t start = strlen(any_folder);
    char *whole = malloc(start + strlen(glob) + sizeof "**");

    if (!whole)
        return NULL;
    sprintf(whole, "%s%s", any_folder, glob);
    path_tidy(whole + start);
    char *last = strrchr(whole, '/') + 1;
    if (!*last || (!strcmp(last, "*") && strchr(glob, '/')))
        memcpy(last, "**", sizeof "**");
    return whole;
}

static bool index_entry(struct filter *filter, uint32_t position)
{
    const struct entry *entry = &filter->entries[position];

    if (!entry->is_file && !hash_index_add(&filter->names, hash_text(entry->glob), position))
        return false;
    if (!entry->is_file && !entry->has_wildcard && !strchr(entry->glob, '\\'))
        return true;
    if (!array_reserve(&filter->globs, &filter->glob_room, filter->glob_count + 1, sizeof position))
        return false;
    filter->globs[filter->glob_count++] = position;
    return true;
}

bool filter_add(struct filter *filter, const struct filter_pattern *pattern)
{
    size_t position = filter->entry_count;
    bool is_file = pattern->kind == FILTER_FILE;
    bool is_folder = is_file && pattern->glob[strlen(pattern->glob) - 1] == '/';

    if (!array_reserve(&filter->entries, &filter->entry_room, position + 1, sizeof(struct entry)))
        return false;
    struct entry *entry = &filter->entries[filter->entry_count++];
    *entry = (struct entry){
        .rule = pattern->rule,
        .line = pattern->line,
        .category = pattern->category ? strdup(pattern->category) : NULL,
        .written = strdup(pattern->written),
        .unquoted = strdup(pattern->unquoted),
        .glob = is_file ? file_glob(pattern->glob) : name_glob(pattern->glob),
        .is_file = is_file,
        .is_library = pattern->kind == FILTER_LIBRARY,
        .has_wildcard = is_folder || glob_has_wildcard(pattern->glob),
    };
    filter->has_categories |= pattern->rule == FILTER_CATEGORY;
    filter->has_yields |= pattern->rule == FILTER_YIELDS;
    return entry->written && entry->unquoted && entry->glob &&
           (entry->category || !pattern->category) && index_entry(filter, (uint32_t)position);
}

/* Whether the entry can match such a function at all, whatever its name. */
static bool concerns(const struct entry *entry, const struct filter_function *function)
{
    if (entry->rule == FILTER_YIELDS)
        return true;
    if (entry->is_library)
        return function->system || function->external;
    if (function->external)
        return !entry->is_file && (function->system || entry->rule == FILTER_EXCLUDE);
    return true;
}

static bool passes_over(const struct entry *entry, const struct filter_function *function)
{
    if (entry->rule == FILTER_YIELDS || (entry->is_library && entry->rule != FILTER_INCLUDE))
        return false;
    if (function->system && entry->has_wildcard && !entry->is_library)
        return true;
    if (function->generated && (entry->has_wildcard || entry->is_file))
        return true;
    return function->trivial && entry->rule == FILTER_INCLUDE &&
           (entry->is_file || !entry->glob[strspn(entry->glob, "*")]);
}

/* What to do with the entries that match a function, in no order and perhaps more than once. */
struct visitor {
    bool (*wants)(const struct entry *entry, const void *state); /* saves matching the others */
    void (*takes)(const struct entry *entry, void *state);
};

/* A pattern that is the very name is literal, even if that name is `operator*`. */
static void visit_literals(const struct filter *filter, const struct filter_function *function,
                           const char *name, struct visitor visitor, void *state)
{
    struct hash_search search = hash_index_search(&filter->names, hash_text(name));

    for (uint32_t at; hash_index_next(&filter->names, &search, &at);) {
        const struct entry *entry = &filter->entries[at];

        if (!strcmp(entry->glob, name) && concerns(entry, function) && visitor.wants(entry, state))
            visitor.takes(entry, state);
    }
}

static void visit_matches(const struct filter *filter, const struct filter_function *function,
                          struct visitor visitor, void *state)
{
    struct spellings spellings;

    spellings_of(&spellings, function->name, function->symbol, function->other_symbol);
    spellings_add_file(&spellings, function->folder, function->file);
    for (size_t i = 0; i < spellings.names.count; i++)
        visit_literals(filter, function, spellings.names.items[i], visitor, state);
    for (size_t i = filter->glob_count; i--;) {
        const struct entry *entry = &filter->entries[filter->globs[i]];

        if (visitor.wants(entry, state) && concerns(entry, function) &&
            !passes_over(entry, function) &&
            (entry->is_file ? spellings_match_file : spellings_match_name)(&spellings, entry->glob))
            visitor.takes(entry, state);
    }
}

/* The last matching entries so far that bear on each of the two questions. */
struct deciders {
    const struct entry *timed, *category;
};

static bool overrules(const struct entry *entry, enum filter_rule rule, const struct entry *decider)
{
    return (entry->rule == rule || entry->rule == FILTER_EXCLUDE) && (!decider || entry > decider);
}

static bool would_decide(const struct entry *entry, const void *state)
{
    const struct deciders *deciders = state;

    return overrules(entry, FILTER_INCLUDE, deciders->timed) ||
           overrules(entry, FILTER_CATEGORY, deciders->category);
}

static void decide(const struct entry *entry, void *state)
{
    struct deciders *deciders = state;

    if (overrules(entry, FILTER_INCLUDE, deciders->timed))
        deciders->timed = entry;
    if (overrules(entry, FILTER_CATEGORY, deciders->category))
        deciders->category = entry;
}

static struct filter_match match_of(const struct entry *entry)
{
    if (!entry || entry->rule == FILTER_EXCLUDE)
        return (struct filter_match){0};
    return (struct filter_match){entry->written, entry->line};
}

struct filter_verdict filter_apply(const struct filter *filter,
                                   const struct filter_function *function)
{
    struct deciders deciders = {0};

    visit_matches(filter, function, (struct visitor){would_decide, decide}, &deciders);
    return (struct filter_verdict){
        .timed = deciders.timed && deciders.timed->rule == FILTER_INCLUDE,
        .category = deciders.category ? deciders.category->category : NULL,
        .timed_by = match_of(deciders.timed),
        .category_by = match_of(deciders.category),
    };
}

static bool is_first_yields(const struct entry *entry, const void *found)
{
    return entry->rule == FILTER_YIELDS && !*(const bool *)found;
}

static void note_found(const struct entry *entry, void *found)
{
    (void)entry;
    *(bool *)found = true;
}

bool filter_yields(const struct filter *filter, const struct filter_function *function)
{
    bool found = false;

    visit_matches(filter, function, (struct visitor){is_first_yields, note_found}, &found);
    return found;
}

struct marks {
    const struct entry *first;
    bool called;
    bool *matched;
};

static bool is_literal_to_mark(const struct entry *entry, const void *state)
{
    const struct marks *marks = state;

    return !entry->is_file && !entry->has_wildcard &&
           (entry->rule == FILTER_YIELDS) == marks->called;
}

static void mark(const struct entry *entry, void *state)
{
    struct marks *marks = state;

    marks->matched[entry - marks->first] = true;
}

void filter_mark_literals(const struct filter *filter, const struct filter_function *function,
                          bool called, bool *matched)
{
    struct marks marks = {filter->entries, called, matched};

    visit_matches(filter, function, (struct visitor){is_literal_to_mark, mark}, &marks);
}

enum filter_likeness filter_compare_name(const char *pattern, const char *name, const char *symbol)
{
    struct spellings spellings;
    char glob[SPELLINGS_LONGEST];

    if (!strcmp(pattern, name) || (symbol && *symbol && !strcmp(pattern, symbol)))
        return FILTER_SAME;
    if (!respell_glob(glob, sizeof glob, pattern))
        return FILTER_UNLIKE;
    spellings_of(&spellings, name, symbol, NULL);
    return spellings_match_name(&spellings, glob) ? FILTER_ALIKE : FILTER_UNLIKE;
}
