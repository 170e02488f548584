#include "cli/analysis/overhead.h"

#include "cli/base/allocate.h"
#include "cli/base/names.h"
#include "cli/base/text.h"
#include "common/array.h"
#include "common/filter.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define TOLERATED_SHARE 0.02
#define TARGET_SHARE 0.01 /* so that the advice, once taken, is not followed by more */

static void add_calls(struct overhead *overhead, const struct tree *tree, uint32_t index,
                      double cost_ns)
{
    const struct profile_node *node = &tree->profile->nodes[index];
    const struct profile_site *site = tree_site(tree, index);
    struct costly_scope fresh = {.name = tree_name(tree, site->name),
                                 .symbol = tree_name_or(tree, site->symbol, NULL),
                                 .file = tree_name_or(tree, site->file, NULL),
                                 .category = tree_name_or(tree, node->category, NULL),
                                 .is_function = site->kind == PROFILE_SITE_TIMED};
    size_t count = key_set_count(&overhead->keys);
    uint32_t at =
        key_set_add(&overhead->keys, &(struct key){{fresh.name, fresh.file}, fresh.is_function});

    if (at == count) {
        overhead->scopes = allocate_next(overhead->scopes, count, sizeof *overhead->scopes);
        overhead->scopes[at] = fresh;
    }

    struct costly_scope *scope = &overhead->scopes[at];
    if (scope->category != fresh.category)
        scope->category = NULL;
    scope->calls = add_known(scope->calls, node->calls);
    scope->cost_ns += cost_ns;
    overhead->cost_ns += cost_ns;
}

void overhead_add(struct overhead *overhead, const struct tree *tree)
{
    const struct profile *profile = tree->profile;

    for (uint32_t i = 0; i < profile->node_count; i++) {
        const struct profile_node *node = &profile->nodes[i];
        uint64_t cost_ps = profile->processes[profile->threads[node->thread].process].scope_cost_ps;

        if (cost_ps && node->calls && node->calls != PROFILE_UNKNOWN)
            add_calls(overhead, tree, i, (double)node->calls * (double)cost_ps / 1000);
    }
}

void overhead_free(struct overhead *overhead)
{
    key_set_free(&overhead->keys);
    free(overhead->scopes);
    *overhead = (struct overhead){0};
}

/* A word of a filter: `text`, with a backslash before each of `special`, and quoted if need be. */
static const char *filter_word(const char *text, const char *special)
{
    static const char plain[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_:";
    char *escaped = allocate(strlen(text) + 1, 2), *end = escaped;

    for (const char *at = text; *at; at++) {
        if (strchr(special, *at))
            *end++ = '\\';
        *end++ = *at;
    }

    const char *word = name_printf(text[strspn(text, plain)] ? "\"%s\"" : "%s", escaped);
    free(escaped);
    return word;
}

/* Asks the filter's own parser, and makes sure that printing will not change the line. */
static bool gives_category(const char *line, const struct costly_scope *scope, const char *category)
{
    struct filter_function function = {
        .name = scope->name, .symbol = scope->symbol, .file = scope->file};
    struct filter_error error;
    struct filter *filter = filter_parse("", line, strlen(line), &error);
    const char *given = filter ? filter_apply(filter, &function).category : NULL;
    char *printed = text_escape(line);
    bool works = given && strcmp(given, category) == 0 && strcmp(printed, line) == 0;

    free(printed);
    filter_free(filter);
    return works;
}

static void add_line(struct advice *advice, const char *line)
{
    advice->filter_lines =
        allocate_next(advice->filter_lines, advice->filter_line_count, sizeof line);
    advice->filter_lines[advice->filter_line_count++] = line;
}

/* `exclude` ends the timing and takes the category too, so `category` has to follow it. Only a
 * function with a category is sampled: one that had none, or several, becomes its own. */
static void advise_function(struct advice *advice, const struct costly_scope *scope)
{
    const char *categories[] = {scope->category, scope->name, "hot"};
    const char *names[] = {scope->name, scope->symbol};

    for (size_t i = 0; i < sizeof categories / sizeof *categories; i++) {
        for (size_t j = 0; categories[i] && j < sizeof names / sizeof *names && names[j]; j++) {
            const char *pattern = filter_word(names[j], "*?[\\\"");
            const char *line =
                name_printf("category %s %s", filter_word(categories[i], ""), pattern);

            if (gives_category(line, scope, categories[i])) {
                add_line(advice, name_printf("exclude %s", pattern));
                add_line(advice, line);
                return;
            }
        }
    }
}

static int dearest_first(const void *left, const void *right)
{
    const struct costly_scope *a = left, *b = right;

    return a->cost_ns != b->cost_ns ? ARRAY_COMPARE(b->cost_ns, a->cost_ns)
                                    : strcmp(a->name, b->name);
}

struct advice overhead_advise(const struct overhead *overhead, uint64_t traced_ns)
{
    double traced = (double)traced_ns, left = overhead->cost_ns;
    struct advice advice = {.cost_ns = left, .share = traced_ns ? left / traced : 0};
    size_t count = key_set_count(&overhead->keys);

    if (advice.share <= TOLERATED_SHARE)
        return advice;

    advice.scopes = allocate(count, sizeof *advice.scopes);
    memcpy(advice.scopes, overhead->scopes, count * sizeof *advice.scopes);
    qsort(advice.scopes, count, sizeof *advice.scopes, dearest_first);

    /* The cost that goes away leaves the traced time too, though surely not all of it. */
    while (advice.scope_count < count &&
           left > TARGET_SHARE * fmax(traced - (advice.cost_ns - left), traced / 10)) {
        const struct costly_scope *scope = &advice.scopes[advice.scope_count++];

        left -= scope->cost_ns;
        if (scope->is_function)
            advise_function(&advice, scope);
    }
    return advice;
}

void advice_free(struct advice *advice)
{
    free(advice->scopes);
    free(advice->filter_lines);
}
