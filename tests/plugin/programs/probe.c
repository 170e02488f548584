/* Stands in for the runtime, so that a test can ask what a sample would say, with no clock. It does
 * to the word what common/abi/abi.h promises, for one thread. */
#include "common/abi/abi.h"
#include "common/abi/site_key.h"
#include "common/abi/site_packing.h"

#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MOST = 256 };

static const char *categories[MOST] = {""};
static uint32_t category_of_site[MOST], key_of_site[MOST];
static uint32_t site_count = TTRACE_SITE_IDLE + 1;
static _Thread_local struct ttrace_word library_word __attribute__((tls_model("initial-exec")));
static struct ttrace_word *word;

static uint32_t add_site(const char *category, const char *name, const char *file, int line)
{
    (void)name, (void)file, (void)line;
    uint32_t number = 0;

    while (categories[number] && strcmp(categories[number], category) != 0)
        number++;
    categories[number] = category;
    category_of_site[site_count] = number;
    return site_count++;
}

static uint32_t sampled_context(uint32_t site)
{
    for (uint32_t id = 0; id < site_count && site & TTRACE_KEY_BIT; id++)
        if (key_of_site[id] == site)
            site = id;

    uint32_t category = category_of_site[site];
    return category ? ttrace_context_enter(word->context, category) : word->context;
}

static void adopt(void)
{
    abort(); /* the one thread is adopted from the start */
}

static uint64_t save(void)
{
    return (uint64_t)word->context << 32 | word->site;
}

static void restore(uint64_t saved)
{
    word->site = (uint32_t)saved;
    word->context = saved >> 32;
}

static uint64_t begin(uint32_t site)
{
    uint64_t token = save();

    word->context = sampled_context(site);
    word->site = TTRACE_SITE_IDLE;
    return token;
}

/* What the hooks around calls have seen, as "<kind" for `before` and "kind>" for `after`. */
static char seen[1 << 12];

const char *hooks_seen(void)
{
    static char taken[sizeof seen];

    memcpy(taken, seen, sizeof seen);
    *seen = '\0';
    return taken;
}

static void note(const char *opening, uint32_t call, const char *closing)
{
    size_t used = strlen(seen);

    snprintf(seen + used, sizeof seen - used, "%s%u%s", opening, call, closing);
}

static bool has_position(uint32_t call, const struct ttrace_position *position)
{
    return position && call != TTRACE_CALL_JUMP;
}

static void before(uint32_t call, struct ttrace_position *position)
{
    bool is_body = call == TTRACE_CALL_REGION_BODY || call == TTRACE_CALL_TASK_BODY;
    uint64_t given = has_position(call, position) ? position->opaque[0] : 0;

    note("<", call, " ");
    if (call == TTRACE_CALL_IDENTITY && given & TTRACE_FLAGS_KNOWN)
        note("flags ", (uint32_t)given, " ");
    if (is_body && position->opaque[1] != ~given)
        note("no origin for ", call, " ");
    if (has_position(call, position))
        *position = (struct ttrace_position){{save(), ~save()}};
    if (call == TTRACE_CALL_JUMP || call == TTRACE_CALL_SWITCH)
        restore(TTRACE_SITE_IDLE);
}

static void after(uint32_t call, struct ttrace_position *position)
{
    note("", call, "> ");
    if (has_position(call, position))
        restore(position->opaque[0]);
}

static const char *skip_strings(const char *text, int count)
{
    while (count-- > 0)
        text += strlen(text) + 1;
    return text;
}

void ttrace_enroll(const struct ttrace_unit *unit, struct ttrace_word *program_word)
{
    static const struct ttrace_api api = {.site = add_site};
    struct ttrace_module *module = unit->module;
    static char texts[1 << 16], *unused_text = texts;
    struct ttrace_slot *slot = unit->slots;

    if (program_word || !word)
        word = program_word ? program_word : &library_word;
    word->site = TTRACE_SITE_IDLE;
    module->word_offset = (char *)word - (char *)__builtin_thread_pointer();
    module->begin = begin;
    module->end = restore;
    module->adopt = adopt;
    module->before = before;
    module->after = after;
    module->api = &api;
    char *table = unused_text;
    unused_text += sites_unpack(unit->sites, table);
    struct site_identity site = {.folder = unit->folder};
    for (const char *entry = table; *entry; entry = skip_strings(entry, 5), slot++) {
        char *mark;

        site.line = strtoul(entry + 1, &mark, 10);
        site.is_library = *mark == TTRACE_SITE_LIBRARY;
        site.name = skip_strings(entry, 1);
        site.symbol = skip_strings(entry, 2);
        site.file = *skip_strings(entry, 3) ? skip_strings(entry, 3) : site.file;
        site.category = skip_strings(entry, 4);
        slot->site = add_site(site.category, NULL, NULL, 0);
        key_of_site[slot->site] = site_key(&site);
        slot->category = category_of_site[slot->site];
    }
}

/* `wanted` is "CALLING CATEGORY>CATEGORY". */
void expect_at(int line, const char *wanted)
{
    uint32_t context = sampled_context(word->site);
    char found[MOST];

    snprintf(found, sizeof found, "%s>%s", categories[context >> 16], categories[context & 0xffff]);
    if (strcmp(found, wanted) != 0)
        printf("line %d: a sample says %s, not %s\n", line, found, wanted);
}

/* These stand for a library's functions, which `lib:` rules take. */
void library_expect_at(int line, const char *wanted)
{
    expect_at(line, wanted);
}

void library_call_back(void (*function)(void))
{
    function();
}

void call_back(void (*function)(void))
{
    function();
}
