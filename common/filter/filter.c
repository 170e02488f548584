/* Holds a filter's patterns, and finds the last that match a function. */
#include "common/filter/filter.h"

#include "common/base/array.h"
#include "common/base/hash_index.h"
#include "common/base/path.h"
#include "common/filter/cxx_name.h"
#include "common/filter/filter_patterns.h"
#include "common/filter/glob.h"

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct entry {
    enum filter_rule rule;
    unsigned line;
    char *category, *written, *glob;
    bool is_file, has_wildcard;
};

/* Plain names are looked up, so a generated list of thousands costs no more than one. */
struct filter {
    struct entry *entries;
    size_t entry_count, entry_room;
    struct hash_index names; /* every entry that is no file's, by its text */
    uint32_t *globs;         /* every entry that can match more than its own text */
    size_t glob_count, glob_room;
    uint32_t digest;
    bool has_categories;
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

uint32_t filter_digest(const struct filter *filter)
{
    return filter->digest;
}

static uint32_t hash_text(const char *text)
{
    return hash_bytes(text, strlen(text));
}

static char *name_glob(const char *glob)
{
    size_t size = strlen(glob) + 1;
    char *respelled = malloc(size);

    if (respelled)
        cxx_respell(respelled, size, strncmp(glob, "::", 2) != 0 ? glob : glob + 2, 0);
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
    bool is_folder = pattern->is_file && pattern->glob[strlen(pattern->glob) - 1] == '/';

    if (!array_reserve(&filter->entries, &filter->entry_room, position + 1, sizeof(struct entry)))
        return false;
    struct entry *entry = &filter->entries[filter->entry_count++];
    *entry = (struct entry){
        .rule = pattern->rule,
        .line = pattern->line,
        .category = pattern->category ? strdup(pattern->category) : NULL,
        .written = strdup(pattern->written),
        .glob = pattern->is_file ? file_glob(pattern->glob) : name_glob(pattern->glob),
        .is_file = pattern->is_file,
        .has_wildcard = is_folder || glob_has_wildcard(pattern->glob),
    };
    filter->has_categories |= pattern->rule == FILTER_CATEGORY;
    return entry->written && entry->glob && (entry->category || !pattern->category) &&
           index_entry(filter, (uint32_t)position);
}

static const unsigned spellings[] = {
    0,
    CXX_NO_ARGUMENTS,
    CXX_NO_LAST_ARGUMENTS,
    CXX_NO_ANONYMOUS_NAMESPACE,
    CXX_NO_ANONYMOUS_NAMESPACE | CXX_NO_ARGUMENTS,
    CXX_NO_ANONYMOUS_NAMESPACE | CXX_NO_LAST_ARGUMENTS,
};

enum { SPELLINGS = sizeof spellings / sizeof *spellings, LONGEST_RESPELLED = 4096 };

/* The different texts that stand for a function's name, or for its file. */
struct texts {
    const char *items[SPELLINGS + 3];
    size_t count;
};

struct subject {
    const struct filter_function *function;
    struct texts names, files;
    char respelled[SPELLINGS][LONGEST_RESPELLED];
    char tidied[2][PATH_MAX];
};

static void add_text(struct texts *texts, const char *text)
{
    if (!text || !*text)
        return;
    for (size_t i = 0; i < texts->count; i++)
        if (!strcmp(texts->items[i], text))
            return;
    texts->items[texts->count++] = text;
}

static void add_file(struct subject *subject, const char *file)
{
    if (file && strlen(file) < PATH_MAX) {
        char *copy = memcpy(subject->tidied[subject->files.count], file, strlen(file) + 1);
        path_tidy(copy);
        file = copy;
    }
    add_text(&subject->files, file);
}

static void describe(struct subject *subject, const struct filter_function *function)
{
    subject->function = function;
    subject->names.count = subject->files.count = 0;
    add_text(&subject->names, function->name);
    add_text(&subject->names, function->symbol);
    add_text(&subject->names, function->other_symbol);
    if (strpbrk(function->name, "< "))
        for (size_t i = 0; i < SPELLINGS; i++)
            if (cxx_respell(subject->respelled[i], LONGEST_RESPELLED, function->name, spellings[i]))
                add_text(&subject->names, subject->respelled[i]);
    add_file(subject, function->file);
    add_file(subject, function->file_from_filter);
}

static bool passes_over(const struct entry *entry, const struct filter_function *function)
{
    if (function->system && entry->has_wildcard)
        return true;
    if (function->generated && (entry->has_wildcard || entry->is_file))
        return true;
    return function->trivial && entry->rule == FILTER_INCLUDE &&
           (entry->is_file || !entry->glob[strspn(entry->glob, "*")]);
}

static bool matches(const struct entry *entry, const struct subject *subject)
{
    const struct texts *texts = entry->is_file ? &subject->files : &subject->names;

    if (passes_over(entry, subject->function))
        return false;
    for (size_t i = 0; i < texts->count; i++)
        if ((entry->is_file ? glob_matches_path : glob_matches)(entry->glob, texts->items[i]))
            return true;
    return false;
}

/* The last matching entries so far that bear on each of the two questions. */
struct deciders {
    const struct entry *timed, *category;
};

static bool decides_timed(const struct entry *entry, const struct deciders *deciders)
{
    return entry->rule != FILTER_CATEGORY && (!deciders->timed || entry > deciders->timed);
}

static bool decides_category(const struct entry *entry, const struct deciders *deciders)
{
    return entry->rule != FILTER_INCLUDE && (!deciders->category || entry > deciders->category);
}

static void admit(struct deciders *deciders, const struct entry *entry)
{
    if (decides_timed(entry, deciders))
        deciders->timed = entry;
    if (decides_category(entry, deciders))
        deciders->category = entry;
}

/* A pattern that is the very name is literal, even if that name is `operator*`. */
static void admit_literals(const struct filter *filter, const char *name, struct deciders *deciders)
{
    struct hash_search search = hash_index_search(&filter->names, hash_text(name));

    for (uint32_t at; hash_index_next(&filter->names, &search, &at);)
        if (!strcmp(filter->entries[at].glob, name))
            admit(deciders, &filter->entries[at]);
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
    struct subject subject;

    describe(&subject, function);
    for (size_t i = 0; i < subject.names.count; i++)
        admit_literals(filter, subject.names.items[i], &deciders);
    for (size_t i = filter->glob_count; i--;) {
        const struct entry *entry = &filter->entries[filter->globs[i]];
        if ((decides_timed(entry, &deciders) || decides_category(entry, &deciders)) &&
            matches(entry, &subject))
            admit(&deciders, entry);
    }
    return (struct filter_verdict){
        .timed = deciders.timed && deciders.timed->rule == FILTER_INCLUDE,
        .category = deciders.category ? deciders.category->category : NULL,
        .timed_by = match_of(deciders.timed),
        .category_by = match_of(deciders.category),
    };
}
