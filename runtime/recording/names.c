#include "runtime/recording/names.h"

#include "common/abi/abi.h"
#include "common/abi/site_key.h"
#include "runtime/base/lock.h"
#include "runtime/base/message.h"
#include "runtime/base/pool.h"
#include "runtime/base/text.h"
#include "runtime/recording/records.h"

#include <string.h>

enum {
    MAX_CATEGORIES = 65000, /* the word has 16 bits for one */
    MAX_DYNAMIC_SITES = 1 << 16,
    MAX_DETAILS = 1 << 17,
    MAX_DETAIL_BYTES = 16 << 20,
};

struct site {
    uint32_t kind, line;
    uint32_t name, symbol, file, category, folder;
    uint32_t is_library;
};

static struct pool texts, categories, details, sites;
static struct table *sites_by_key; /* TTRACE_SITE_IDLE for a key that two sites have */
static uint32_t dynamic_sites, detail_bytes, own_details;

/* Finds or adds each of a site's strings, and remembers whether one was missing. */
struct lookup {
    bool add, missed;
    size_t limit;
};

static uint32_t look_up(struct lookup *lookup, struct pool *pool, const char *text)
{
    size_t length = text_fit(text, lookup->limit);
    if (!length)
        return 0;

    bool add = lookup->add && (pool != &categories || pool->count < MAX_CATEGORIES);
    uint32_t id = add ? pool_add(pool, text, length) : pool_find(pool, text, length);
    lookup->missed |= !id;
    return id;
}

static uint32_t look_up_site(const struct site_text *text, bool add, size_t limit)
{
    struct lookup lookup = {.add = add, .limit = limit};
    struct site site = {.kind = text->kind, .line = text->line, .is_library = text->is_library};

    site.name = look_up(&lookup, &texts, text->name);
    site.symbol = look_up(&lookup, &texts, text->symbol);
    site.file = look_up(&lookup, &texts, text->file);
    site.category = look_up(&lookup, &categories, text->category);
    site.folder = look_up(&lookup, &texts, text->folder ? text->folder : "");
    if (lookup.missed)
        return 0;
    return add ? pool_add(&sites, &site, sizeof site) : pool_find(&sites, &site, sizeof site);
}

uint32_t names_add_site(const struct site_text *text)
{
    uint32_t site = look_up_site(text, true, RECORDING_MAX_TEXT);

    if (!site)
        records_count_loss(PROFILE_LOST_NAMES, 1);
    return site;
}

void names_add_key(uint32_t key, uint32_t site)
{
    uint32_t known = table_get(&sites_by_key, key, 0);

    if (known != site)
        table_set(&sites_by_key, &lasting_arena, key, 0, known ? TTRACE_SITE_IDLE : site);
}

uint32_t names_site_in_word(uint32_t stored)
{
    if (!(stored & TTRACE_KEY_BIT))
        return stored;

    uint32_t site = table_get(&sites_by_key, stored, 0);
    return site ? site : TTRACE_SITE_IDLE;
}

static uint32_t find_or_add_site(const struct site_text *text, bool capped)
{
    uint32_t site = look_up_site(text, false, NAMES_MAX_TEXT);
    struct hold hold;

    if (site || (capped && dynamic_sites >= MAX_DYNAMIC_SITES) || !lock_enter(&hold))
        return site;
    site = look_up_site(text, true, NAMES_MAX_TEXT);
    dynamic_sites++;
    if (!capped && (dynamic_sites > MAX_DYNAMIC_SITES || categories.count >= MAX_CATEGORIES))
        message_cap(PROFILE_LOST_NAMES,
                    "too many names made at run time; new ones count as '(other names)'");
    lock_leave(&hold);
    return site;
}

uint32_t names_dynamic_site(const struct site_text *text)
{
    if (records_error())
        return 0;

    uint32_t site = find_or_add_site(text, true);
    if (site)
        return site;

    struct site_text other = *text;
    other.name = "(other names)";
    if (!pool_find(&categories, text->category, text_fit(text->category, NAMES_MAX_TEXT)))
        other.category = "";
    records_count_loss(PROFILE_LOST_NAMES, 1);
    return find_or_add_site(&other, false);
}

uint32_t names_detail(const char *text)
{
    static bool full;
    size_t length = text_fit(text, NAMES_MAX_TEXT);
    uint32_t detail = pool_find(&details, text, length);
    struct hold hold;

    if (!detail && !full && lock_enter(&hold)) {
        full = details.count - own_details >= MAX_DETAILS || detail_bytes >= MAX_DETAIL_BYTES;
        if (full)
            message_cap(PROFILE_LOST_DETAILS, "too many different details; new ones are dropped");
        else
            detail = pool_add(&details, text, length);
        detail_bytes += (uint32_t)length;
        lock_leave(&hold);
    }
    if (!detail || text[length])
        records_count_loss(PROFILE_LOST_DETAILS, 1);
    return detail;
}

uint32_t names_add_detail(const char *text)
{
    uint32_t known = details.count, detail = pool_add(&details, text, strlen(text));

    own_details += details.count - known;
    return detail;
}

bool names_is_site(uint32_t site)
{
    return pool_has(&sites, site);
}

static bool is_category(uint32_t category)
{
    return !category || pool_has(&categories, category);
}

bool names_is_context(uint32_t context)
{
    return is_category((uint16_t)context) && is_category(context >> 16);
}

static const struct site *site_of(uint32_t site)
{
    return (const struct site *)pool_item(&sites, site)->bytes;
}

uint32_t names_category_of(uint32_t site)
{
    return site_of(site)->category;
}

uint32_t names_openmp_category(void)
{
    uint32_t category = pool_find(&categories, PROFILE_OPENMP, sizeof PROFILE_OPENMP - 1);
    struct hold hold;

    if (!category && lock_enter(&hold)) {
        category = pool_add(&categories, PROFILE_OPENMP, sizeof PROFILE_OPENMP - 1);
        lock_leave(&hold);
    }
    return category;
}

recording_ref names_known_site_record(uint32_t site)
{
    const struct pool_item *item = pool_item(&sites, site);
    return __atomic_load_n(&item->generation, __ATOMIC_ACQUIRE) == records.generation ? item->ref
                                                                                      : 0;
}

static recording_ref remember(struct pool_item *item, recording_ref ref)
{
    item->ref = ref;
    __atomic_store_n(&item->generation, records.generation, __ATOMIC_RELEASE);
    return ref;
}

recording_ref names_write_text(const char *bytes, uint32_t length)
{
    struct recording_text *record = records_take(sizeof *record + length);
    if (!record)
        return 0;

    record->index = records.header->text_count++;
    record->length = length;
    memcpy(record->bytes, bytes, length);
    return records_ref(record);
}

static recording_ref text_record(const struct pool *pool, uint32_t id, bool *ok)
{
    ASSERT_LOCKED();
    if (!pool_has(pool, id))
        return 0;

    struct pool_item *item = pool_item(pool, id);
    if (item->generation == records.generation)
        return item->ref;

    recording_ref ref = names_write_text(item->bytes, item->size);
    *ok &= ref != 0;
    return ref ? remember(item, ref) : 0;
}

recording_ref names_category_record(uint32_t category, bool *ok)
{
    return text_record(&categories, category, ok);
}

recording_ref names_detail_record(uint32_t detail, bool *ok)
{
    return text_record(&details, detail, ok);
}

recording_ref names_site_record(uint32_t id, bool *ok)
{
    struct pool_item *item = pool_item(&sites, id);
    if (item->generation == records.generation)
        return item->ref;

    const struct site *site = site_of(id);
    struct recording_site copy = {
        .kind = site->kind,
        .line = site->line,
        .name = text_record(&texts, site->name, ok),
        .symbol = text_record(&texts, site->symbol, ok),
        .file = text_record(&texts, site->file, ok),
        .category = names_category_record(site->category, ok),
        .folder = text_record(&texts, site->folder, ok),
        .is_library = site->is_library,
    };
    struct recording_site *record = *ok ? records_take(sizeof *record) : NULL;
    if (!record) {
        *ok = false;
        return 0;
    }
    copy.index = records.header->site_count++;
    *record = copy;
    return remember(item, records_ref(record));
}
