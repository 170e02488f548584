#include "cli/input/perf/debug_info.h"

#include "cli/base/allocate.h"
#include "common/base/affix.h"
#include "common/base/path.h"
#include "common/base/record_set.h"
#include "common/filter/cxx_name.h"

#include <dwarf.h>
#include <stdlib.h>
#include <string.h>

/* Damaged DWARF may nest, or refer to itself, without end. */
enum { MOST_NESTING = 64 };

#define NO_SCOPE UINT32_MAX

struct range {
    uint64_t start, end;
    Dwarf_Die entry;
};

struct ranges {
    struct range *items;
    size_t count;
};

/* A namespace, a class or a function. */
struct scope {
    Dwarf_Die entry;
    uint32_t parent;
};

/* libdw finds neither an entry's parent nor an address's function without a search of the unit. */
struct unit_index {
    const void *key; /* its Dwarf_CU */
    struct ranges functions;
    struct scope *scopes; /* in the order of the file */
    size_t scope_count;
};

struct debug_info {
    Dwarf *dwarf;
    Dwarf_Addr bias;
    struct ranges units; /* Clang writes no .debug_aranges. */
    struct record_set indices;
};

/* ---- Ranges ---- */

/* A linker leaves the code that it dropped at address 0 or 1. */
static void add_ranges(struct ranges *ranges, Dwarf_Die *covering, const Dwarf_Die *entry)
{
    Dwarf_Addr base, start, end;

    for (ptrdiff_t at = 0; (at = dwarf_ranges(covering, at, &base, &start, &end)) > 0;) {
        if (start <= 1 || start >= end)
            continue;
        ranges->items = allocate_next(ranges->items, ranges->count, sizeof *ranges->items);
        ranges->items[ranges->count++] = (struct range){start, end, *entry};
    }
}

static int range_order(const void *left, const void *right)
{
    return ARRAY_COMPARE(((const struct range *)left)->start, ((const struct range *)right)->start);
}

static int compare_with_range(const void *key, const void *item)
{
    uint64_t address = *(const uint64_t *)key;
    const struct range *range = item;

    return address < range->start ? -1 : address >= range->end;
}

static struct range *find_range(const struct ranges *ranges, uint64_t address)
{
    if (!ranges->count)
        return NULL;
    return bsearch(&address, ranges->items, ranges->count, sizeof *ranges->items,
                   compare_with_range);
}

/* ---- Units ---- */

/* With -gsplit-dwarf, the binary has a unit's ranges, and another file its `contents`. */
static bool next_unit(Dwarf *dwarf, Dwarf_CU **unit, Dwarf_Die *entry, Dwarf_Die *contents)
{
    for (uint8_t type; !dwarf_get_units(dwarf, *unit, unit, NULL, &type, entry, contents);) {
        if (type == DW_UT_compile)
            *contents = *entry;
        if (type == DW_UT_compile || (type == DW_UT_skeleton && contents->addr))
            return true;
    }
    return false;
}

struct debug_info *debug_info_open(Dwfl_Module *module)
{
    Dwarf_Addr bias;
    Dwarf *dwarf = module ? dwfl_module_getdwarf(module, &bias) : NULL;
    Dwarf_Die entry, contents;

    if (!dwarf)
        return NULL;

    struct debug_info *info = allocate(1, sizeof *info);
    *info = (struct debug_info){dwarf, bias, .indices = RECORD_SET(struct unit_index)};
    for (Dwarf_CU *unit = NULL; next_unit(dwarf, &unit, &entry, &contents);)
        add_ranges(&info->units, &entry, &contents);
    allocate_sort(info->units.items, info->units.count, sizeof *info->units.items, range_order);
    return info;
}

void debug_info_free(struct debug_info *info)
{
    if (!info)
        return;

    struct unit_index *indices = info->indices.records;
    for (size_t at = 0; at < info->indices.count; at++) {
        free(indices[at].functions.items);
        free(indices[at].scopes);
    }
    record_set_free(&info->indices);
    free(info->units.items);
    free(info);
}

static const char *text_of(Dwarf_Die *entry, unsigned name)
{
    Dwarf_Attribute attribute;

    return dwarf_formstring(dwarf_attr_integrate(entry, name, &attribute));
}

static char *full_path(const char *folder, const char *file)
{
    char *path =
        folder && *file != '/' ? allocate_printf("%s/%s", folder, file) : allocated(strdup(file));
    path_tidy(path);
    return path;
}

void debug_info_visit_sources(const struct debug_info *info,
                              void (*visitor)(void *context, const char *path), void *context)
{
    Dwarf_Die entry, contents;

    for (Dwarf_CU *unit = NULL; next_unit(info->dwarf, &unit, &entry, &contents);) {
        const char *name = text_of(&contents, DW_AT_name);

        /* GCC calls what it compiles at link time "<artificial>". */
        if (!name || *name == '<' || dwarf_srclang(&contents) == DW_LANG_Mips_Assembler)
            continue;

        char *path = full_path(text_of(&contents, DW_AT_comp_dir), name);
        visitor(context, path);
        free(path);
    }
}

static bool is_class(int tag)
{
    return tag == DW_TAG_class_type || tag == DW_TAG_structure_type || tag == DW_TAG_union_type;
}

static void index_children(struct unit_index *index, Dwarf_Die *entry, uint32_t parent, int depth)
{
    Dwarf_Die child;

    if (depth == MOST_NESTING || dwarf_child(entry, &child) != 0)
        return;
    do {
        int tag = dwarf_tag(&child);

        if (tag == DW_TAG_subprogram)
            add_ranges(&index->functions, &child, &child);
        if (tag == DW_TAG_subprogram || tag == DW_TAG_namespace || is_class(tag)) {
            index->scopes = allocate_next(index->scopes, index->scope_count, sizeof *index->scopes);
            index->scopes[index->scope_count++] = (struct scope){child, parent};
            index_children(index, &child, index->scope_count - 1, depth + 1);
        } else if (tag == DW_TAG_lexical_block || tag == DW_TAG_module) {
            index_children(index, &child, parent, depth + 1);
        }
    } while (dwarf_siblingof(&child, &child) == 0);
}

/* It is valid until the next call. */
static const struct unit_index *index_around(struct debug_info *info, Dwarf_Die *entry)
{
    const void *key = entry->cu;
    struct unit_index *index = record_set_find(&info->indices, &key);
    Dwarf_Die unit;

    if (index)
        return index;
    index = allocated(record_set_get(&info->indices, &key));
    if (dwarf_diecu(entry, &unit, NULL, NULL))
        index_children(index, &unit, NO_SCOPE, 0);
    allocate_sort(index->functions.items, index->functions.count, sizeof(struct range),
                  range_order);
    return index;
}

/* ---- Functions ---- */

static bool find_inlined(Dwarf_Die *scope, uint64_t address, Dwarf_Die *inlined, int depth)
{
    Dwarf_Die child;

    if (depth == MOST_NESTING || dwarf_child(scope, &child) != 0)
        return false;
    do {
        int tag = dwarf_tag(&child);

        if (tag == DW_TAG_inlined_subroutine && dwarf_haspc(&child, address) > 0) {
            *inlined = child;
            return true;
        }
        /* GCC leaves some blocks with no addresses of their own around others that have. */
        if (tag == DW_TAG_lexical_block &&
            (dwarf_haspc(&child, address) > 0 ||
             !(dwarf_hasattr(&child, DW_AT_ranges) || dwarf_hasattr(&child, DW_AT_low_pc))) &&
            find_inlined(&child, address, inlined, depth + 1))
            return true;
    } while (dwarf_siblingof(&child, &child) == 0);
    return false;
}

size_t debug_info_functions_at(struct debug_info *info, uint64_t address, Dwarf_Die *functions,
                               size_t most)
{
    address -= info->bias;

    struct range *unit = find_range(&info->units, address);
    struct range *function =
        unit ? find_range(&index_around(info, &unit->entry)->functions, address) : NULL;
    size_t count = 1;

    if (!function)
        return 0;
    functions[0] = function->entry;
    while (count < most && find_inlined(&functions[count - 1], address, &functions[count], 0))
        count++;
    return count;
}

static bool follow(Dwarf_Die *entry, unsigned reference)
{
    Dwarf_Attribute attribute;
    Dwarf_Die target;

    if (!dwarf_formref_die(dwarf_attr(entry, reference, &attribute), &target))
        return false;
    *entry = target;
    return true;
}

const void *debug_info_identity(Dwarf_Die *function)
{
    Dwarf_Die origin = *function;

    follow(&origin, DW_AT_abstract_origin);
    return origin.addr;
}

/* ---- Names ---- */

static int compare_with_scope(const void *key, const void *item)
{
    return ARRAY_COMPARE((uintptr_t)key, (uintptr_t)((const struct scope *)item)->entry.addr);
}

/* Moves to the scope around the entry's first declaration. */
static bool go_to_parent(struct debug_info *info, Dwarf_Die *entry)
{
    for (int step = 0; step < MOST_NESTING; step++)
        if (!follow(entry, DW_AT_abstract_origin) && !follow(entry, DW_AT_specification))
            break;

    const struct unit_index *index = index_around(info, entry);
    const struct scope *scope = index->scope_count
                                    ? bsearch(entry->addr, index->scopes, index->scope_count,
                                              sizeof *scope, compare_with_scope)
                                    : NULL;
    if (!scope || scope->parent == NO_SCOPE)
        return false;
    *entry = index->scopes[scope->parent].entry;
    return true;
}

static const char *scope_name(Dwarf_Die *scope, const char *inner)
{
    const char *name = text_of(scope, DW_AT_name);

    if (name)
        return name;
    if (dwarf_tag(scope) == DW_TAG_namespace)
        return CXX_ANONYMOUS_NAMESPACE;
    return starts_with(inner, "operator()") ? "{lambda}" : "{unnamed type}";
}

/* GCC gives no symbol to a function that other files cannot call. What it splits off a function,
 * such as an OpenMP region, stands within that function and has its name already. */
static char *qualified_name(struct debug_info *info, Dwarf_Die entry)
{
    const char *own = text_of(&entry, DW_AT_name);
    char *name = own ? allocated(strdup(own)) : NULL;

    for (int depth = 0; name && depth < MOST_NESTING && go_to_parent(info, &entry); depth++) {
        if (!depth && dwarf_tag(&entry) == DW_TAG_subprogram)
            break;

        char *longer = allocate_printf("%s::%s", scope_name(&entry, name), name);
        free(name);
        name = longer;
    }
    return name;
}

/* dwarf_decl_file() takes file 0 for none, but in DWARF 5 that is the unit's own. Where there is no
 * such attribute, as in a lambda of GCC's, the scope around may have one. */
static const char *declared_file(struct debug_info *info, Dwarf_Die entry, Dwarf_Die *unit)
{
    Dwarf_Attribute attribute;
    Dwarf_Files *files;
    Dwarf_Word number;

    dwarf_diecu(&entry, unit, NULL, NULL);
    for (int depth = 0; !dwarf_attr_integrate(&entry, DW_AT_decl_file, &attribute); depth++)
        if (depth == MOST_NESTING || !go_to_parent(info, &entry))
            return text_of(unit, DW_AT_name);
    if (dwarf_formudata(&attribute, &number) != 0 ||
        !dwarf_cu_die(attribute.cu, unit, NULL, NULL, NULL, NULL, NULL, NULL) ||
        dwarf_getsrcfiles(unit, &files, NULL) != 0)
        return NULL;
    return dwarf_filesrc(files, number, NULL, NULL);
}

/* libdw puts the compiler's folder before a file that is directly in it. */
static const char *as_compiled(const char *file, const char *folder, const char *unit_name)
{
    size_t length = folder ? strlen(folder) : 0;

    if (length && unit_name && *unit_name != '/' && starts_with(file, folder) &&
        file[length] == '/')
        return file + length + 1;
    return file;
}

struct source_function debug_info_describe(struct debug_info *info, Dwarf_Die *function)
{
    struct source_function source = {.symbol = text_of(function, DW_AT_linkage_name)};
    Dwarf_Die unit = {0};
    const char *file = declared_file(info, *function, &unit);
    int line = 0;

    if (!source.symbol)
        source.symbol = text_of(function, DW_AT_MIPS_linkage_name);
    if (!source.symbol)
        source.name = qualified_name(info, *function);
    if (file) {
        source.folder = text_of(&unit, DW_AT_comp_dir);
        source.file = full_path(NULL, as_compiled(file, source.folder, text_of(&unit, DW_AT_name)));
        source.path = full_path(source.folder, source.file);
    }
    dwarf_decl_line(function, &line);
    source.line = line;
    return source;
}

void source_function_free(struct source_function *function)
{
    free(function->name);
    free(function->file);
    free(function->path);
}
