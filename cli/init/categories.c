#include "cli/init/categories.h"

#include "cli/base/allocate.h"
#include "cli/base/key_set.h"
#include "cli/base/names.h"

#include <stdlib.h>
#include <string.h>

enum { FEWEST_TO_SPLIT = 3, CROWDED = 10 };

/* Of the files that have code. */
struct amount {
    size_t files, sources, bytes;
};

/* The program's own files: neither bundled code nor tests. */
struct program {
    const struct source_tree *tree;
    struct key_set with_sources; /* the components that have any */
    struct key_set components;
    struct amount *amounts, total; /* by component, and of all */
    struct key_set units;          /* the stems of the sources, alone and with their folders */
    const char **unit_categories;  /* by unit; the stem itself where sources disagree */
};

static uint32_t add_name(struct key_set *set, const char *name)
{
    return key_set_add(set, &(struct key){.names = {name}});
}

/* A tree with nothing but tests or examples is a program too. */
static void find_roles(const struct source_tree *tree, struct file_category *chosen)
{
    bool has_program = false;

    for (size_t i = 0; i < tree->file_count; i++) {
        struct role_finding found = conventions_role(&tree->files[i]);
        chosen[i] = (struct file_category){&tree->files[i], found.role, found.name, found.folder,
                                           found.stem_glob};
        has_program |= found.role == ROLE_PROGRAM && tree->files[i].has_code;
    }
    for (size_t i = 0; i < tree->file_count; i++) {
        if (chosen[i].role == ROLE_PROGRAM || (chosen[i].role == ROLE_EXTRA && !has_program))
            chosen[i] = (struct file_category){.file = &tree->files[i], .role = ROLE_PROGRAM};
        else if (!tree->files[i].has_code)
            chosen[i].name = NULL;
    }
}

static void add_amount(struct amount *amount, const struct source_file *file)
{
    amount->files++;
    amount->sources += !file->is_header;
    amount->bytes += file->bytes;
}

static const char *component_of(const struct program *program, const struct source_file *file)
{
    return conventions_component(file->folder, &program->with_sources);
}

static void measure(struct program *program, struct file_category *choice)
{
    const char *component = component_of(program, choice->file);

    if (!choice->file->has_code)
        return;
    if (!choice->file->is_header)
        add_name(&program->with_sources, component);
    add_amount(&program->amounts[add_name(&program->components, component)], choice->file);
    add_amount(&program->total, choice->file);
}

/* "src" tells nobody anything, so a component with no name is split sooner. */
static bool is_split(struct program *program, const char *component)
{
    const struct amount *own = &program->amounts[add_name(&program->components, component)];
    const struct amount *total = &program->total;
    bool is_most = 2 * own->bytes > total->bytes || 2 * own->files > total->files;

    return own->files == total->files || (is_most && own->files >= FEWEST_TO_SPLIT) ||
           (!*component && own->sources >= CROWDED);
}

/* No pattern means the top folder alone, so its files are listed. */
static void choose_by_place(struct program *program, struct file_category *choice)
{
    const char *component = component_of(program, choice->file), *folder = choice->file->folder;
    const char *top = basename(program->tree->top);

    if (is_split(program, component)) {
        choice->name = conventions_unit(choice->file);
    } else if (*folder) {
        choice->name =
            *component ? component : name_printf("%.*s", (int)strlen(folder) - 1, folder);
        choice->folder = folder;
    } else {
        choice->name = name_intern(*top ? top : "top");
    }
}

static void choose_for_source(struct program *program, struct file_category *choice)
{
    const char *stem = choice->file->stem;

    choose_by_place(program, choice);
    key_set_add(&program->units, &(struct key){.names = {stem, choice->file->folder}});
    const char **category = &program->unit_categories[add_name(&program->units, stem)];
    *category = !*category || *category == choice->name ? choice->name : stem;
}

static uint32_t find_unit(const struct program *program, const char *stem, const char *folder)
{
    return key_set_find(&program->units, &(struct key){.names = {stem, folder}});
}

/* A header that lies in no named component, as in include/, follows the source of its name. */
static void choose_for_header(struct program *program, struct file_category *choice)
{
    const struct source_file *file = choice->file;
    const char *stem = conventions_unit(file);
    uint32_t unit = find_unit(program, stem, NULL);

    if (find_unit(program, stem, file->folder) != KEY_ABSENT ||
        (file->has_code && *component_of(program, file)))
        choose_by_place(program, choice);
    else if (file->has_code)
        choice->name = unit == KEY_ABSENT ? stem : program->unit_categories[unit];
}

static void for_each(struct program *program, struct file_category *chosen, bool headers,
                     void (*visit)(struct program *, struct file_category *))
{
    for (size_t i = 0; i < program->tree->file_count; i++)
        if (chosen[i].role == ROLE_PROGRAM && chosen[i].file->is_header == headers)
            visit(program, &chosen[i]);
}

struct file_category *categories_choose(const struct source_tree *tree)
{
    struct file_category *chosen = allocate(tree->file_count, sizeof *chosen);
    struct program program = {
        .tree = tree,
        .amounts = allocate(2 * tree->file_count, sizeof *program.amounts),
        .unit_categories = allocate(2 * tree->file_count, sizeof *program.unit_categories),
    };

    find_roles(tree, chosen);
    for_each(&program, chosen, false, measure);
    for_each(&program, chosen, true, measure);
    for_each(&program, chosen, false, choose_for_source);
    for_each(&program, chosen, true, choose_for_header);

    key_set_free(&program.with_sources);
    key_set_free(&program.components);
    key_set_free(&program.units);
    free(program.amounts);
    free(program.unit_categories);
    return chosen;
}
