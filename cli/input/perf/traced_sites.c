#include "cli/input/perf/traced_sites.h"

#include "cli/base/allocate.h"
#include "common/abi/abi.h"
#include "common/abi/site_packing.h"

#include <stdlib.h>
#include <string.h>

struct traced_site {
    const char *name, *file, *category;
    uint32_t line;
};

static uint32_t hash_line(const char *file, uint32_t line)
{
    return hash_text(basename(file)) + line;
}

static void add_site(struct traced_sites *sites, struct traced_site site)
{
    if (!hash_index_add(&sites->by_name, hash_text(site.name), sites->count) ||
        (site.line &&
         !hash_index_add(&sites->by_line, hash_line(site.file, site.line), sites->count)))
        out_of_memory();
    sites->items = allocate_next(sites->items, sites->count, sizeof site);
    sites->items[sites->count++] = site;
}

static void add_table(struct traced_sites *sites, const char *packed)
{
    char *unpacked = allocate(sites_unpack(packed, NULL), 1);
    struct site_identity site = {.file = ""};

    sites_unpack(packed, unpacked);
    sites->texts = allocate_next(sites->texts, sites->text_count, sizeof *sites->texts);
    sites->texts[sites->text_count++] = unpacked;
    for (const char *text = unpacked; *text;) {
        sites_read(&text, &site);
        if (*site.category)
            add_site(sites, (struct traced_site){site.name, site.file, site.category, site.line});
    }
}

/* In a binary that may be loaded anywhere, a pointer's value is in its relocation. */
static uint64_t table_address(const struct binary *binary, const struct symbols *symbols,
                              uint64_t unit_address)
{
    const struct relocation *relocation =
        symbols_relocation_at(symbols, unit_address + offsetof(struct ttrace_unit, sites));
    struct ttrace_unit unit = {0};

    binary_read(binary, unit_address, &unit, offsetof(struct ttrace_unit, folder));
    if (!ttrace_abi_is_known(unit.abi))
        return 0;
    return relocation ? relocation->addend : (uintptr_t)unit.sites;
}

void traced_sites_add(struct traced_sites *sites, const struct binary *binary,
                      const struct symbols *symbols)
{
    for (size_t unit = 0; unit < symbols->unit_count; unit++) {
        Dwarf_Addr offset = table_address(binary, symbols, symbols->units[unit]), bias;
        Elf_Scn *section =
            offset ? dwfl_module_address_section(symbols->module, &offset, &bias) : NULL;
        Elf_Data *data = elf_rawdata(section, NULL);

        if (data && data->d_buf && offset < data->d_size)
            add_table(sites, (const char *)data->d_buf + offset);
    }
}

static bool is_in_file(const struct traced_site *site, const char *file)
{
    return !strcmp(basename(site->file), basename(file));
}

const char *traced_sites_category(const struct traced_sites *sites, const char *name,
                                  const char *file, uint32_t line)
{
    struct hash_search search = hash_index_search(&sites->by_name, hash_text(name));
    const char *of_call = NULL;
    uint32_t at;

    while (hash_index_next(&sites->by_name, &search, &at)) {
        const struct traced_site *site = &sites->items[at];

        if (strcmp(site->name, name) != 0)
            continue;
        if (!file || is_in_file(site, file))
            return site->category;
        if (!strcmp(site->file, TTRACE_LIBRARY_FILE))
            of_call = site->category;
    }
    if (of_call || !file || !strpbrk(name, "<{"))
        return of_call;

    /* DWARF spells the names of some templates and lambdas in a way of its own. */
    search = hash_index_search(&sites->by_line, hash_line(file, line));
    while (hash_index_next(&sites->by_line, &search, &at))
        if (sites->items[at].line == line && is_in_file(&sites->items[at], file))
            return sites->items[at].category;
    return NULL;
}

void traced_sites_free(struct traced_sites *sites)
{
    for (size_t index = 0; index < sites->text_count; index++)
        free(sites->texts[index]);
    free(sites->texts);
    free(sites->items);
    hash_index_free(&sites->by_name);
    hash_index_free(&sites->by_line);
}
