#include "cli/base/source_tree.h"

#include "cli/base/allocate.h"
#include "cli/base/message.h"

#include <dirent.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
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

static void add_folder(struct source_tree *tree, char *path)
{
    tree->folders = allocate_next(tree->folders, tree->folder_count, sizeof *tree->folders);
    tree->folders[tree->folder_count++].path = path;
}

static void add_entry(struct source_tree *tree, size_t folder, const char *name)
{
    char *path = allocate_printf("%s/%s%s", tree->top, tree->folders[folder].path, name);
    struct stat status;

    if (lstat(path, &status) != 0 || !S_ISDIR(status.st_mode))
        add_file(&tree->folders[folder], name);
    else if (!is_build_folder(path))
        add_folder(tree, allocate_printf("%s%s/", tree->folders[folder].path, name));
    free(path);
}

static int is_visible(const struct dirent *entry)
{
    return entry->d_name[0] != '.';
}

/* Not alphasort(), whose order depends on the locale. */
static int by_name(const struct dirent **left, const struct dirent **right)
{
    return strcmp((*left)->d_name, (*right)->d_name);
}

static bool read_folder(struct source_tree *tree, size_t folder)
{
    char *path = allocate_printf("%s/%s", tree->top, tree->folders[folder].path);
    struct dirent **entries = NULL;
    int count = scandir(path, &entries, is_visible, by_name);

    for (int i = 0; i < count; i++) {
        add_entry(tree, folder, entries[i]->d_name);
        free(entries[i]);
    }
    free(entries);
    free(path);
    return count >= 0;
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

    if (tree.top)
        add_folder(&tree, allocated(strdup("")));
    if (!tree.top || !read_folder(&tree, 0))
        message_exit("%s: cannot read the folder: %m", top);
    for (size_t i = 1; i < tree.folder_count; i++) {
        if (!read_folder(&tree, i))
            message_warn("%s is left out: %m", tree.folders[i].path);
    }
    drop_empty_folders(&tree);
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
