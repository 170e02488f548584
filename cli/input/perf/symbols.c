#include "cli/input/perf/symbols.h"

#include "cli/base/allocate.h"
#include "common/base/affix.h"
#include "common/base/search.h"

#include <fcntl.h>
#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static size_t name_length(const char *name)
{
    return strcspn(name, "@");
}

static int function_order(const void *left_symbol, const void *right_symbol)
{
    const struct symbol *left = left_symbol, *right = right_symbol;
    size_t left_marks = strspn(left->name, "_"), right_marks = strspn(right->name, "_");

    if (left->start != right->start)
        return ARRAY_COMPARE(left->start, right->start);
    if (left_marks != right_marks)
        return ARRAY_COMPARE(left_marks, right_marks);
    if (left->is_global != right->is_global)
        return right->is_global - left->is_global;
    return ARRAY_COMPARE(name_length(left->name), name_length(right->name));
}

/* A function written in assembly may have no size. It then reaches to the next, within its section.
 */
static uint64_t section_end(Elf *elf, GElf_Word index)
{
    GElf_Shdr header;

    return gelf_getshdr(elf_getscn(elf, index), &header) ? header.sh_addr + header.sh_size : 0;
}

static void add_symbol(struct symbols *symbols, int index)
{
    GElf_Sym entry;
    GElf_Addr address;
    GElf_Word section;
    Elf *elf;
    const char *name =
        dwfl_module_getsym_info(symbols->module, index, &entry, &address, &section, &elf, NULL);

    if (!name || !*name || section == SHN_UNDEF)
        return;

    int type = GELF_ST_TYPE(entry.st_info);
    if (type == STT_OBJECT && !fnmatch("ttrace.*unit*", name, 0)) {
        symbols->units = allocate_next(symbols->units, symbols->unit_count, sizeof address);
        symbols->units[symbols->unit_count++] = address;
    }
    if (type != STT_FUNC && type != STT_GNU_IFUNC)
        return;

    struct symbol symbol = {address,
                            entry.st_size ? address + entry.st_size : section_end(elf, section),
                            name, GELF_ST_BIND(entry.st_info) != STB_LOCAL, type == STT_GNU_IFUNC};
    symbols->has_locals |= !symbol.is_global;
    symbols->functions = allocate_next(symbols->functions, symbols->function_count, sizeof symbol);
    symbols->functions[symbols->function_count++] = symbol;
}

static void read_functions(struct symbols *symbols)
{
    for (int index = 1, count = dwfl_module_getsymtab(symbols->module); index < count; index++)
        add_symbol(symbols, index);
    allocate_sort(symbols->functions, symbols->function_count, sizeof *symbols->functions,
                  function_order);
    for (uint32_t index = 0; index < symbols->function_count; index++) {
        const char *name = symbols->functions[index].name;

        if (symbols->functions[index].is_global &&
            !hash_index_add(&symbols->globals, hash_bytes(name, name_length(name)), index))
            out_of_memory();
    }
}

/* Those with no symbol are many, and are needed only to follow a unit's pointers. */
static void read_relocation_section(struct symbols *symbols, Elf *elf, Elf_Scn *section,
                                    GElf_Word symbol_section)
{
    Elf_Data *entries = elf_getdata(section, NULL);
    Elf_Data *table = elf_getdata(elf_getscn(elf, symbol_section), NULL);
    GElf_Shdr header = {0};
    GElf_Rela entry;
    GElf_Sym symbol;

    gelf_getshdr(elf_getscn(elf, symbol_section), &header);
    for (int index = 0; gelf_getrela(entries, index, &entry); index++) {
        struct relocation relocation = {entry.r_offset, entry.r_addend, NULL};

        if (GELF_R_SYM(entry.r_info) && gelf_getsym(table, GELF_R_SYM(entry.r_info), &symbol))
            relocation.name = elf_strptr(elf, header.sh_link, symbol.st_name);
        if (!relocation.name && !symbols->unit_count)
            continue;
        symbols->relocations =
            allocate_next(symbols->relocations, symbols->relocation_count, sizeof relocation);
        symbols->relocations[symbols->relocation_count++] = relocation;
    }
}

static int relocation_order(const void *left, const void *right)
{
    return ARRAY_COMPARE(((const struct relocation *)left)->address,
                         ((const struct relocation *)right)->address);
}

static void read_relocations(struct symbols *symbols, Elf *elf)
{
    GElf_Shdr header;

    for (Elf_Scn *section = NULL; (section = elf_nextscn(elf, section));)
        if (gelf_getshdr(section, &header) && header.sh_type == SHT_RELA &&
            header.sh_flags & SHF_ALLOC)
            read_relocation_section(symbols, elf, section, header.sh_link);
    allocate_sort(symbols->relocations, symbols->relocation_count, sizeof *symbols->relocations,
                  relocation_order);
}

struct symbols symbols_read(const struct binary *binary)
{
    static const Dwfl_Callbacks callbacks = {.find_debuginfo = dwfl_standard_find_debuginfo};
    struct symbols symbols = {0};

    if (binary->state != BINARY_OPEN)
        return symbols;

    int descriptor = fcntl(binary->descriptor, F_DUPFD_CLOEXEC, 0);
    if (descriptor < 0)
        return symbols;
    symbols.files = allocated(dwfl_begin(&callbacks));
    symbols.module =
        dwfl_report_elf(symbols.files, binary_name(binary), binary->path, descriptor, 0, true);
    dwfl_report_end(symbols.files, NULL, NULL);
    if (!symbols.module) {
        close(descriptor);
        return symbols;
    }
    read_functions(&symbols);
    read_relocations(&symbols, dwfl_module_getelf(symbols.module, &(GElf_Addr){0}));
    return symbols;
}

void symbols_free(struct symbols *symbols)
{
    dwfl_end(symbols->files);
    hash_index_free(&symbols->globals);
    free(symbols->functions);
    free(symbols->units);
    free(symbols->relocations);
}

const struct symbol *symbols_function_at(const struct symbols *symbols, uint64_t address)
{
    const struct symbol *functions = symbols->functions;
    size_t after = SEARCH_COUNT_UP_TO(functions, symbols->function_count, start, address);

    while (after > 1 && functions[after - 2].start == functions[after - 1].start)
        after--;
    return after && address < functions[after - 1].end ? &functions[after - 1] : NULL;
}

static const struct symbol *find_global(const struct symbols *symbols, const char *name,
                                        size_t length)
{
    struct hash_search search = hash_index_search(&symbols->globals, hash_bytes(name, length));
    const struct symbol *found = NULL;

    /* Of memcpy's two versions, the chooser is the one that programs get. */
    for (uint32_t at; hash_index_next(&symbols->globals, &search, &at);) {
        const struct symbol *symbol = &symbols->functions[at];

        if (name_length(symbol->name) == length && !memcmp(symbol->name, name, length) &&
            (!found || symbol->is_chooser))
            found = symbol;
    }
    return found;
}

const struct symbol *symbols_global_named(const struct symbols *symbols, const char *name)
{
    return find_global(symbols, name, strlen(name));
}

const struct relocation *symbols_relocation_at(const struct symbols *symbols, uint64_t address)
{
    if (!symbols->relocation_count)
        return NULL;
    return bsearch(&(struct relocation){.address = address}, symbols->relocations,
                   symbols->relocation_count, sizeof *symbols->relocations, relocation_order);
}

char *symbols_plain_name(const struct symbols *symbols, const struct symbol *symbol)
{
    const char *name = symbol->name;

    if (!symbol->is_global && starts_with(name, "__")) {
        size_t length = strcspn(name + 2, "_");
        const struct symbol *chooser = find_global(symbols, name + 2, length);

        if (chooser && chooser->is_chooser)
            name = chooser->name;
    }
    return allocated(strndup(name, name_length(name)));
}
