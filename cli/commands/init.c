/* ttrace init: prints a starter filter for a source tree. */
#include "cli/base/allocate.h"
#include "cli/base/message.h"
#include "cli/base/names.h"
#include "cli/base/options.h"
#include "cli/base/source_tree.h"
#include "cli/base/text.h"
#include "cli/command.h"
#include "cli/output/filter_word.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { NAME_COLUMNS = 16, CROWDED_FOLDER = 10 };

static void print_category(const char *name, size_t length)
{
    const char *word = filter_word_plain_category(name_printf("%.*s", (int)length, name));
    size_t columns = text_width(word);

    printf("category %s%*s", word, columns < NAME_COLUMNS ? NAME_COLUMNS - (int)columns : 0, "");
}

/* Prints a pattern for exactly this folder and name, and then for `glob`. */
static void print_pattern(const char *folder, const char *name, const char *glob)
{
    printf(" %s", filter_word_file(name_printf("%s%s", folder, name), glob));
}

static size_t stem_length(const char *name)
{
    return strrchr(name, '.') - name;
}

static bool share_stem(const struct source_file *a, const struct source_file *b)
{
    size_t stem = stem_length(a->name);

    return stem_length(b->name) == stem && !strncmp(a->name, b->name, stem);
}

static bool is_first_source_of_stem(const struct source_folder *folder,
                                    const struct source_file *file)
{
    for (const struct source_file *other = folder->files; other < file; other++)
        if (!other->is_header && share_stem(other, file))
            return false;
    return !file->is_header;
}

/* A line for each source file, with the others of its name: its header, or its grammar. */
static void print_files(const struct source_folder *folder, const char *prefix)
{
    const struct source_file *end = folder->files + folder->file_count;

    for (const struct source_file *file = folder->files; file < end; file++) {
        if (!is_first_source_of_stem(folder, file))
            continue;
        print_category(file->name, stem_length(file->name));
        for (const struct source_file *other = folder->files; other < end; other++)
            if (share_stem(other, file))
                print_pattern(prefix, other->name, "");
        putchar('\n');
    }
}

/* The path without the parts that say nothing, so that src/net/ and include/net/ are both "net". */
static void print_folder_category(const char *path)
{
    static const char *const plain[] = {"src/", "source/", "sources/", "include/"};
    char *name = allocate(strlen(path) + 1, 1), *end = name;

    for (const char *part = path, *next; *part; part = next) {
        bool says_something = true;
        next = strchr(part, '/') + 1;
        for (size_t i = 0; i < sizeof plain / sizeof *plain; i++)
            says_something &= strncmp(part, plain[i], strlen(plain[i])) != 0;
        if (says_something)
            end = mempcpy(end, part, next - part);
    }
    const char *chosen = *name ? name : path;
    print_category(chosen, strlen(chosen) - 1);
    free(name);
}

/* In a tree at /home/me/src/app, "src/" would take every file that is compiled by its full path. */
static bool is_above_top(const struct source_tree *tree, const struct source_folder *folder)
{
    char *top = allocate_printf("%s/", tree->top), *path = allocate_printf("/%s", folder->path);
    bool found = strstr(top, path);

    free(top);
    free(path);
    return found;
}

static void print_folder(const struct source_tree *tree, const struct source_folder *folder)
{
    if (*folder->path) {
        print_folder_category(folder->path);
        print_pattern(folder->path, "", is_above_top(tree, folder) ? "*.*" : "");
    } else {
        const char *name = *basename(tree->top) ? basename(tree->top) : "top";
        print_category(name, strlen(name));
        for (size_t i = 0; i < folder->file_count; i++)
            if (!folder->files[i].is_header)
                print_pattern("", folder->files[i].name, "");
    }
    putchar('\n');
}

static size_t count_sources(const struct source_tree *tree)
{
    size_t count = 0;

    for (size_t i = 0; i < tree->folder_count; i++)
        count += tree->folders[i].source_count;
    return count;
}

static void take_headers_as_sources(struct source_tree *tree)
{
    for (size_t i = 0; i < tree->folder_count; i++) {
        struct source_folder *folder = &tree->folders[i];
        folder->source_count = folder->file_count;
        for (size_t file = 0; file < folder->file_count; file++)
            folder->files[file].is_header = false;
    }
}

/* A deeper folder comes later, and so wins over one whose pattern matches it too. */
static void print_sources(const struct source_tree *tree)
{
    size_t total = count_sources(tree);

    for (size_t i = 0; i < tree->folder_count; i++) {
        const struct source_folder *folder = &tree->folders[i];
        if (folder->source_count == total)
            print_files(folder, "");
        else if (folder->source_count >= CROWDED_FOLDER && 2 * folder->source_count > total)
            print_files(folder, folder->path);
        else if (folder->source_count)
            print_folder(tree, folder);
    }
}

static void print_header_folders(const struct source_tree *tree)
{
    const char *heading =
        "\n# These hold only headers. Left out, their code counts for its callers.\n";

    for (size_t i = 0; i < tree->folder_count; i++) {
        if (tree->folders[i].source_count || !*tree->folders[i].path)
            continue;
        printf("%s# ", heading);
        print_folder(tree, &tree->folders[i]);
        heading = "";
    }
}

static int run_init(int argc, char **argv)
{
    struct operands operands = options_parse(&init_command, NULL, argc, argv);

    if (operands.count > 1)
        usage_error(&init_command, "init takes one folder");
    const char *top = operands.count ? operands.values[0] : ".";
    struct source_tree tree = source_tree_read(top);
    if (!tree.folder_count)
        message_exit("%s: no C or C++ files; give the top of a source tree", top);
    if (!count_sources(&tree))
        take_headers_as_sources(&tree);

    puts("# A starter filter. Keep it at the top of the source tree, and build with\n"
         "#   -fplugin=ttrace.so -fplugin-arg-ttrace-filter=PATH\n"
         "# Give lines one name to join their categories. Delete a helper's line, and its\n"
         "# time counts for its callers. The last line that matches a function wins.\n");
    print_sources(&tree);
    print_header_folders(&tree);
    puts("\n# To count calls and see them on the timeline, name a few coarse functions:\n"
         "# include main");
    source_tree_free(&tree);
    return STATUS_OK;
}

const struct command init_command = {
    .name = "init",
    .synopsis = "[FOLDER]",
    .summary = "print a starter filter for a source tree",
    .description =
        "Prints a filter with a category for each source folder below FOLDER, which is\n"
        "the current one by default. Where one folder holds all of the sources, or most\n"
        "of many, each of its files gets a category.",
    .run = run_init,
};
