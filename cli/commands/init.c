/* ttrace init: prints a starter filter for a source tree. */
#include "cli/base/allocate.h"
#include "cli/base/key_set.h"
#include "cli/base/message.h"
#include "cli/base/names.h"
#include "cli/base/options.h"
#include "cli/base/text.h"
#include "cli/commands/commands.h"
#include "cli/init/categories.h"
#include "cli/init/source_tree.h"
#include "cli/output/filter_word.h"
#include "common/filter/filter.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { NAME_COLUMNS = 20 };

/* A category's rule. */
struct line {
    enum file_role role;
    const char *category;
    char *patterns; /* each after a space */
    size_t depth;
};

struct starter {
    const struct source_tree *tree;
    const struct file_category *chosen;
    struct line *lines;
    size_t line_count;
};

/* In a tree at /home/me/src/app, "src/" would take every file that is compiled by its full path. */
static bool is_above_top(const struct source_tree *tree, const char *folder)
{
    return strstr(name_printf("%s/", tree->top), name_printf("/%s", folder));
}

static const char *path_of(const struct source_file *file)
{
    return name_printf("%s%s%s", file->folder, file->stem, file->ending);
}

static const char *pattern_for(const struct source_tree *tree, const struct file_category *choice)
{
    if (choice->stem_glob)
        return filter_word_file("", name_printf("%s%s", choice->stem_glob, choice->file->ending));
    if (!choice->folder)
        return filter_word_file(path_of(choice->file), "");
    if (is_above_top(tree, choice->folder))
        return filter_word_file(choice->file->folder, "*.*");
    return filter_word_file(choice->folder, "");
}

/* Adds the pattern to `patterns`, unless it has been `seen`. */
static void append_once(char **patterns, const char *pattern, struct key_set *seen)
{
    size_t count = key_set_count(seen);

    if (key_set_add(seen, &(struct key){.names = {pattern}}) < count)
        return;
    char *longer = allocate_printf("%s %s", *patterns ? *patterns : "", pattern);
    free(*patterns);
    *patterns = longer;
}

/* A deeper folder comes later, and so wins over one whose pattern matches it too. */
static int line_order(const void *left, const void *right)
{
    const struct line *a = left, *b = right;

    if (a->depth != b->depth)
        return ARRAY_COMPARE(a->depth, b->depth);
    return strverscmp(a->category, b->category);
}

/* Each folder has a line, and the single files of a category share one. */
static void gather_lines(struct starter *starter)
{
    struct key_set lines = {0}, patterns = {0};

    starter->lines = allocate(starter->tree->file_count, sizeof *starter->lines);
    for (size_t i = 0; i < starter->tree->file_count; i++) {
        const struct file_category *choice = &starter->chosen[i];
        if (!choice->name)
            continue;
        struct key key = {.names = {choice->name, choice->folder}, .number = choice->role};
        struct line *line = &starter->lines[key_set_add(&lines, &key)];
        size_t depth = choice->role == ROLE_PROGRAM ? choice->file->depth : 0;
        if (!line->category)
            *line = (struct line){choice->role, filter_word_plain_category(choice->name),
                                  .depth = depth};
        if (depth < line->depth)
            line->depth = depth;
        append_once(&line->patterns, pattern_for(starter->tree, choice), &patterns);
    }
    starter->line_count = key_set_count(&lines);
    allocate_sort(starter->lines, starter->line_count, sizeof *starter->lines, line_order);
    key_set_free(&lines);
    key_set_free(&patterns);
}

static void print_category(FILE *out, const char *category, const char *patterns)
{
    size_t columns = text_width(category);

    fprintf(out, "category %s%*s%s\n", category,
            columns < NAME_COLUMNS ? NAME_COLUMNS - (int)columns : 0, "", patterns);
}

static void print_lines(FILE *out, const struct starter *starter, enum file_role role,
                        const char *heading)
{
    for (const struct line *line = starter->lines; line < starter->lines + starter->line_count;
         line++) {
        if (line->role != role || !line->patterns)
            continue;
        fprintf(out, "%s%s", heading, role == ROLE_EXTRA ? "# " : "");
        print_category(out, line->category, line->patterns);
        heading = "";
    }
}

/* A rule for src/net/ also takes src/net/tests/, and one for main.c takes examples/main.c. */
static void print_exclusions(const struct starter *starter, const char *rules)
{
    struct filter_error error;
    struct filter *filter = filter_parse("the starter filter", rules, strlen(rules), &error);
    struct key_set seen = {0};
    char *patterns = NULL;

    if (!filter)
        message_exit("%s", error.message);
    for (size_t i = 0; i < starter->tree->file_count; i++) {
        const struct file_category *choice = &starter->chosen[i];
        struct filter_function function = {.name = "any", .file = path_of(choice->file)};
        if (choice->role == ROLE_EXTRA && choice->name && filter_apply(filter, &function).category)
            append_once(&patterns, pattern_for(starter->tree, choice), &seen);
    }
    if (patterns)
        printf("\n# The rules above would also take these tests or examples.\nexclude%s\n",
               patterns);
    free(patterns);
    key_set_free(&seen);
    filter_free(filter);
}

static void print_file_rules(const struct starter *starter)
{
    char *rules;
    size_t length;
    FILE *out = allocated(open_memstream(&rules, &length));

    print_lines(out, starter, ROLE_PROGRAM, "\n");
    print_lines(out, starter, ROLE_BUNDLED, "\n# Bundled libraries.\n");
    if (fclose(out) != 0)
        out_of_memory();
    fputs(rules, stdout);
    print_exclusions(starter, rules);
    print_lines(stdout, starter, ROLE_EXTRA,
                "\n# Tests, examples and documentation are left out. Remove a '#' to trace one.\n");
    free(rules);
}

static void print_allocation(const struct source_tree *tree)
{
    bool has_cxx = false;

    for (size_t i = 0; i < tree->file_count; i++)
        has_cxx |= tree->files[i].is_cxx;
    puts("\n# Calls to the allocator. `ttrace callers alloc` says who makes them.");
    print_category(stdout, "alloc", " lib:malloc lib:calloc lib:realloc lib:free");
    print_category(stdout, "alloc", " lib:aligned_alloc lib:posix_memalign");
    if (has_cxx)
        print_category(stdout, "alloc", " \"lib:operator new*\" \"lib:operator delete*\"");
}

static void print_filter(const struct source_tree *tree)
{
    struct file_category *chosen = categories_choose(tree);
    struct starter starter = {.tree = tree, .chosen = chosen};

    gather_lines(&starter);
    puts("# A starter filter. Keep it at the top of the source tree, and build with\n"
         "#   -fplugin=ttrace.so -fplugin-arg-ttrace-filter=PATH\n"
         "# Give lines one name to join their categories. Delete a helper's line, and its\n"
         "# time counts for its callers. The last line that matches a function wins.");
    print_file_rules(&starter);
    print_allocation(tree);
    puts("\n# To count calls and see them on the timeline, name a few coarse functions:\n"
         "# include main");

    for (size_t i = 0; i < starter.line_count; i++)
        free(starter.lines[i].patterns);
    free(starter.lines);
    free(chosen);
}

static int run_init(int argc, char **argv)
{
    struct operands operands = options_parse(&init_command, NULL, argc, argv);

    if (operands.count > 1)
        usage_error(&init_command, "init takes one folder");
    const char *top = operands.count ? operands.values[0] : ".";
    struct source_tree tree = source_tree_read(top);
    if (!tree.file_count)
        message_exit("%s: no C or C++ files; give the top of a source tree", top);
    print_filter(&tree);
    source_tree_free(&tree);
    return STATUS_OK;
}

const struct command init_command = {
    .name = "init",
    .synopsis = "[FOLDER]",
    .summary = "print a starter filter for a source tree",
    .description =
        "Prints a filter with a category for each source folder below FOLDER, which is\n"
        "the current one by default. Where one folder holds most of the program, each of\n"
        "its sources and headers gets a category. So do bundled libraries, and calls to\n"
        "the allocator. Tests, examples and documentation are left as comments.",
    .run = run_init,
};
