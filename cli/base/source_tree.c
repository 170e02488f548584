#include "cli/base/source_tree.h"

#include "cli/base/allocate.h"
#include "cli/base/message.h"
#include "cli/base/walk.h"
#include "common/base/array.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* `endings` has each between spaces. */
static bool has_ending(const char *name, const char *endings)
{
    const char *dot = strrchr(name, '.');
    char *wanted = allocate_printf(" %s ", dot ? dot + 1 : "");
    bool found = strstr(endings, wanted);

    free(wanted);
    return found;
}

static void add_file(struct source_folder *folder, const char *name)
{
    bool is_header = has_ending(name, " h hh hpp hxx h++ H inl ipp tcc ");

    if (!is_header && !has_ending(name, " c cc cpp cxx c++ C cppm y yy l ll "))
        return;
    folder->files = allocate_next(folder->files, folder->file_count, sizeof *folder->files);
    folder->files[folder->file_count++] = (struct source_file){allocated(strdup(name)), is_header};
    folder->source_count += !is_header;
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

/* The folder that holds the entry at hand, which is not the top. */
static struct source_folder *parent_of(const struct source_tree *tree, const struct walk *walk)
{
    struct source_folder *folder = &tree->folders[tree->folder_count - 1];

    while (folder->depth >= walk->depth)
        folder--;
    return folder;
}

static void add_folder(struct source_tree *tree, char *path, size_t depth)
{
    tree->folders = allocate_next(tree->folders, tree->folder_count, sizeof *tree->folders);
    tree->folders[tree->folder_count++] = (struct source_folder){.path = path, .depth = depth};
}

static void add_entry(struct source_tree *tree, struct walk *walk)
{
    if (walk->kind == WALK_UNREADABLE)
        message_warn("%s is left out: %m", walk->path);
    else if (walk->name[0] == '.' || (walk->kind == WALK_FOLDER && is_build_folder(walk->path)))
        walk_skip(walk);
    else if (walk->kind == WALK_FOLDER)
        add_folder(tree, allocate_printf("%s%s/", parent_of(tree, walk)->path, walk->name),
                   walk->depth);
    else
        add_file(parent_of(tree, walk), walk->name);
}

static int depth_order(const void *left, const void *right)
{
    const struct source_folder *a = left, *b = right;

    return ARRAY_COMPARE(a->depth, b->depth);
}

static void drop_empty_folders(struct source_tree *tree)
{
    size_t kept = 0;

    for (size_t i = 0; i < tree->folder_count; i++) {
        if (tree->folders[i].file_count)
            tree->folders[kept++] = tree->folders[i];
        else
            free(tree->folders[i].path);
    }
    tree->folder_count = kept;
}

struct source_tree source_tree_read(const char *top)
{
    struct source_tree tree = {.top = realpath(top, NULL)};

    if (!tree.top || !holds(top, ".") || access(top, R_OK) != 0)
        message_exit("%s: cannot read the folder: %m", top);
    add_folder(&tree, allocated(strdup("")), 0);

    struct walk walk = walk_start(top);
    while (walk_next(&walk)) {
        if (walk.depth)
            add_entry(&tree, &walk);
    }
    walk_end(&walk);
    drop_empty_folders(&tree);
    allocate_sort(tree.folders, tree.folder_count, sizeof *tree.folders, depth_order);
    return tree;
}

void source_tree_free(struct source_tree *tree)
{
    for (size_t i = 0; i < tree->folder_count; i++) {
        for (size_t file = 0; file < tree->folders[i].file_count; file++)
            free(tree->folders[i].files[file].name);
        free(tree->folders[i].files);
        free(tree->folders[i].path);
    }
    free(tree->folders);
    free(tree->top);
}
