#include "cli/init/source_tree.h"

#include "cli/base/allocate.h"
#include "cli/base/message.h"
#include "cli/base/names.h"
#include "cli/base/walk.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* `endings` has each between spaces. */
static bool is_one_of(const char *ending, const char *endings)
{
    char *wanted = allocate_printf(" %s ", ending);
    bool found = strstr(endings, wanted);

    free(wanted);
    return found;
}

/* Reads up to the end of a comment whose first two characters have been read. */
static void skip_comment(FILE *file, bool is_one_line)
{
    for (int last = 0, next; (next = getc(file)) != EOF; last = next)
        if (is_one_line ? next == '\n' : last == '*' && next == '/')
            return;
}

/* Looks for a '{' that follows a ')' within one declaration. A wrong yes costs only a needless
 * line in the filter, so that is the answer for a file that cannot be read. */
static bool seems_to_define_a_function(const char *path)
{
    FILE *file = fopen(path, "r");
    bool after_parameters = false, found = false;

    if (!file)
        return true;
    for (int last = 0, next; !found && (next = getc(file)) != EOF; last = next) {
        if (last == '/' && (next == '/' || next == '*')) {
            skip_comment(file, next == '/');
            next = ' ';
        } else if (next == ')' || next == ';') {
            after_parameters = next == ')';
        }
        found = next == '{' && after_parameters;
    }
    fclose(file);
    return found;
}

static void add_file(struct source_tree *tree, const struct walk *walk, const char *folder)
{
    const char *ending = strrchr(walk->name, '.');
    struct stat status;

    if (!ending)
        return;
    bool is_header = is_one_of(ending, " .h .hh .hpp .hxx .h++ .H .inl .ipp .tcc .tpp .cuh ");
    if (!is_header && !is_one_of(ending, " .c .cc .cpp .cxx .c++ .C .cppm .ixx .cu .y .yy .l .ll "))
        return;
    if (stat(walk->path, &status) != 0 || !S_ISREG(status.st_mode))
        return;
    tree->files = allocate_next(tree->files, tree->file_count, sizeof *tree->files);
    tree->files[tree->file_count++] = (struct source_file){
        .folder = folder,
        .stem = name_printf("%.*s", (int)(ending - walk->name), walk->name),
        .ending = name_intern(ending),
        .depth = walk->depth - 1,
        .bytes = status.st_size,
        .is_header = is_header,
        .is_cxx = !is_one_of(ending, " .c .h .inl .y .l "),
        .has_code = !is_header || seems_to_define_a_function(walk->path),
    };
}

static bool holds(const char *folder, const char *name)
{
    char *path = allocate_printf("%s/%s", folder, name);
    bool found = access(path, F_OK) == 0;

    free(path);
    return found;
}

static bool is_build_folder(const char *path)
{
    return !strcmp(basename(path), "CMakeFiles") || holds(path, "meson-private") ||
           (holds(path, "CMakeCache.txt") && !holds(path, "CMakeLists.txt"));
}

static const char *folder_from_top(const struct walk *walk)
{
    const char *end = walk->path + strlen(walk->path) - strlen(walk->name), *start = end;

    for (size_t depth = walk->depth; depth > 1; depth--)
        for (start--; start[-1] != '/';)
            start--;
    return name_printf("%.*s", (int)(end - start), start);
}

static void add_entry(struct source_tree *tree, struct walk *walk)
{
    if (walk->kind == WALK_UNREADABLE)
        message_warn("%s is left out: %m", walk->path);
    else if (walk->name[0] == '.' || (walk->kind == WALK_FOLDER && is_build_folder(walk->path)))
        walk_skip(walk);
    else if (walk->kind != WALK_FOLDER)
        add_file(tree, walk, folder_from_top(walk));
}

struct source_tree source_tree_read(const char *top)
{
    struct source_tree tree = {.top = realpath(top, NULL)};

    if (!tree.top || !holds(top, ".") || access(top, R_OK) != 0)
        message_exit("%s: cannot read the folder: %m", top);

    struct walk walk = walk_start(top);
    while (walk_next(&walk)) {
        if (walk.depth)
            add_entry(&tree, &walk);
    }
    walk_end(&walk);
    return tree;
}

void source_tree_free(struct source_tree *tree)
{
    free(tree->files);
    free(tree->top);
}
