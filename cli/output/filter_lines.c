#include "cli/output/filter_lines.h"

#include "cli/base/allocate.h"
#include "cli/base/names.h"
#include "cli/base/text.h"
#include "cli/output/filter_word.h"
#include "common/base/array.h"
#include "common/filter/filter.h"

#include <stdlib.h>
#include <string.h>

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

/* `exclude` ends the timing and takes the category too, so `category` has to follow it. Only a
 * function with a category is sampled: one that had none, or several, becomes its own. */
static void add_function(struct filter_lines *filter, const struct costly_scope *scope)
{
    const char *categories[] = {scope->category, scope->name, "hot"};
    const char *names[] = {scope->name, scope->symbol};

    for (size_t i = 0; i < ARRAY_COUNT(categories); i++) {
        for (size_t j = 0; categories[i] && j < ARRAY_COUNT(names) && names[j]; j++) {
            const char *pattern = filter_word_function(names[j]);
            const char *line =
                name_printf("category %s %s", filter_word_category(categories[i]), pattern);

            if (gives_category(line, scope, categories[i])) {
                filter->lines[filter->count++] = name_printf("exclude %s", pattern);
                filter->lines[filter->count++] = line;
                return;
            }
        }
    }
}

struct filter_lines filter_lines_of(const struct advice *advice)
{
    struct filter_lines filter = {allocate(2 * advice->scope_count, sizeof *filter.lines), 0};

    for (size_t i = 0; i < advice->scope_count; i++) {
        if (advice->scopes[i].is_function)
            add_function(&filter, &advice->scopes[i]);
    }
    return filter;
}
