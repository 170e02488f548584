#include "plugin/site_table.h"

#include "common/abi/site_key.h"
#include "common/abi/site_packing.h"
#include "common/base/array.h"
#include "common/base/path.h"
#include "common/filter/symbol_name.h"
#include "plugin/heap.h"
#include "plugin/string_set.h"

#include <stdlib.h>
#include <string.h>

struct site_table {
    struct string_set keys; /* one for each slot */
    char *bytes;            /* zeros after `size`, which leaves out the final empty string */
    size_t size, room;
    char *last_file;
    char *packed;
    bool has_sampled;
};

struct site_table *site_table_create(void)
{
    return must_have(calloc(1, sizeof(struct site_table)));
}

void site_table_free(struct site_table *table)
{
    if (!table)
        return;
    string_set_free(&table->keys);
    array_free(table->bytes, table->room, 1);
    free(table->last_file);
    free(table->packed);
    free(table);
}

static void append(struct site_table *table, const char *text)
{
    size_t size = strlen(text) + 1;

    if (!array_reserve(&table->bytes, &table->room, table->size + size + 1, 1))
        out_of_memory();
    memcpy(table->bytes + table->size, text, size);
    table->size += size;
}

/* The site as its entry has it, with no null string. The caller frees *file. */
static struct site as_entry(const struct site *site, char **file)
{
    struct site entry = *site;
    const char *symbol = site->symbol ? name_symbol(site->symbol) : site->name;

    *file = must_have(strdup(site->file ? site->file : ""));
    path_tidy(*file);
    entry.file = **file ? *file : "<unknown>"; /* an empty one would be the entry before's */
    entry.symbol = strcmp(symbol, site->name) != 0 ? symbol : "";
    entry.category = site->category ? site->category : "";
    return entry;
}

static void append_entry(struct site_table *table, const struct site *site)
{
    char *head = site->library ? format_text("%c%u%c", site->kind, site->line, TTRACE_SITE_LIBRARY)
                               : format_text("%c%u", site->kind, site->line);
    bool same_file = table->last_file && !strcmp(site->file, table->last_file);

    append(table, head);
    append(table, site->name);
    append(table, site->symbol);
    append(table, same_file ? "" : site->file);
    append(table, site->category);
    free(head);
    free(table->last_file);
    table->last_file = must_have(strdup(site->file));
}

unsigned site_table_add(struct site_table *table, const struct site *site)
{
    char *file;
    struct site whole = as_entry(site, &file);
    unsigned count = site_table_count(table);
    unsigned slot =
        string_set_take(&table->keys, format_text("%c%u\n%s\n%s\n%s\n%s", whole.kind, whole.line,
                                                  whole.name, whole.symbol, file, whole.category));
    if (slot == count)
        append_entry(table, &whole);
    table->has_sampled |= site->kind == TTRACE_SITE_SAMPLED;
    free(file);
    return slot;
}

uint32_t site_table_key(const struct site *site, const char *folder)
{
    char *file;
    struct site entry = as_entry(site, &file);
    uint32_t key = site_key(&(struct site_identity){
        entry.name, entry.symbol, entry.file, entry.category, folder, entry.line, entry.library});

    free(file);
    return key;
}

uint32_t site_table_abi(const struct site_table *table)
{
    return table->has_sampled ? TTRACE_ABI_WITH_KEYS : TTRACE_ABI;
}

unsigned site_table_count(const struct site_table *table)
{
    return (unsigned)table->keys.count;
}

const char *site_table_bytes(struct site_table *table, size_t *size)
{
    free(table->packed);
    table->packed = must_have(malloc(2 * (table->size + 1)));
    *size = sites_pack(table->bytes ? table->bytes : "", table->size + 1, table->packed);
    return table->packed;
}
