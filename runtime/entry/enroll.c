/* All that the runtime exports: the ways in for code built with the plugin, and without. */
#include "common/abi/site_packing.h"
#include "common/base/memory.h"
#include "runtime/base/message.h"
#include "runtime/base/text.h"
#include "runtime/entry/adopt.h"
#include "runtime/entry/api.h"
#include "runtime/entry/calls.h"
#include "runtime/entry/coroutine.h"
#include "runtime/entry/election.h"
#include "runtime/entry/hooks.h"
#include "runtime/entry/process.h"
#include "runtime/profiler/word.h"
#include "runtime/recording/names.h"
#include "runtime/recording/rules.h"
#include "runtime/sampling/sampling.h"

#include <dlfcn.h>
#include <errno.h>

#define EXPORT __attribute__((visibility("default")))

/* Libraries start before the program, and so before its word is known. */
struct early_module {
    struct ttrace_module *module;
    struct early_module *next;
};

static struct early_module *early_modules;
static bool program_word_known;

static void remember(struct ttrace_module *module)
{
    for (const struct early_module *early = early_modules; early; early = early->next)
        if (early->module == module)
            return;

    struct early_module *early = arena_take(&lasting_arena, sizeof *early);
    if (early) {
        *early = (struct early_module){module, early_modules};
        __atomic_store_n(&early_modules, early, __ATOMIC_RELEASE);
    }
}

/* Outside the lock, since dladdr() takes the loader's. It tells which have been unloaded. */
static void repoint_early_modules(void)
{
    Dl_info info;

    for (const struct early_module *early = early_modules; early; early = early->next)
        if (dladdr(early->module, &info) && early->module->adopt == adopt_hook)
            __atomic_store_n(&early->module->word_offset, word_offset(), __ATOMIC_RELAXED);
}

/* Hooks come in pairs, and the second is set first: another thread may be in this module already.
 */
static void connect_module(struct ttrace_module *module, bool on)
{
    adopt_set_up();
    __atomic_store_n(&module->word_offset, word_offset(), __ATOMIC_RELEASE);
    __atomic_store_n(&module->adopt, adopt_hook, __ATOMIC_RELEASE);
    if (!on)
        return;
    module->end = hook_end;
    module->after = calls_after;
    module->coroutine_leave = coroutine_leave;
    __atomic_store_n(&module->begin, hook_begin, __ATOMIC_RELEASE);
    __atomic_store_n(&module->before, calls_before, __ATOMIC_RELEASE);
    __atomic_store_n(&module->coroutine_enter, coroutine_enter, __ATOMIC_RELEASE);
    __atomic_store_n(&module->api, &api, __ATOMIC_RELEASE);
}

#define HAS_MEMBER(unit, member)                                                                   \
    ((unit)->size > offsetof(struct ttrace_unit, member) && (unit)->member)

static void fill_slots(const struct ttrace_unit *unit, const char *table, bool recording)
{
    enum { SITES_AT_ONCE = 128 };
    struct site_identity entry = {.file = "",
                                  .folder = HAS_MEMBER(unit, folder) ? unit->folder : NULL};
    struct ttrace_slot *slot = unit->slots;
    bool samples = false;

    for (const char *cursor = table; *cursor; slot++) {
        bool sampled = sites_read(&cursor, &entry) == TTRACE_SITE_SAMPLED;
        struct site_text text = {sampled ? PROFILE_SITE_SAMPLED : PROFILE_SITE_TIMED,
                                 entry.line,
                                 entry.name,
                                 entry.symbol,
                                 entry.file,
                                 entry.category,
                                 entry.folder,
                                 entry.is_library};
        uint32_t site = recording ? names_add_site(&text) : 0;
        if (site && sampled && unit->abi == TTRACE_ABI_WITH_KEYS)
            names_add_key(site_key(&entry), site);
        slot->category = site ? names_category_of(site) : 0;
        __atomic_store_n(&slot->site, !site && sampled ? TTRACE_SITE_IDLE : site, __ATOMIC_RELEASE);
        samples |= sampled && site;
        if ((slot - unit->slots + 1) % SITES_AT_ONCE == 0)
            lock_yield();
    }
    if (samples)
        sampling_start(true);
}

static void add_sites(const struct ttrace_unit *unit, bool recording)
{
    size_t size = sites_unpack(unit->sites, NULL);
    char *table = size > 1 ? memory_resize(NULL, 0, size) : NULL;

    if (table) {
        sites_unpack(unit->sites, table);
        fill_slots(unit, table, recording);
        memory_resize(table, size, 0);
    } else if (size > 1) {
        message_fault(ENOMEM, "cannot map memory", NULL, "some functions run untraced");
        records_count_loss(PROFILE_LOST_NAMES, 1);
    }
}

static void add_rules(const struct ttrace_unit *unit)
{
    static const char *latest_shared;

    if (HAS_MEMBER(unit, rules))
        rules_add(unit->rules);
    if (HAS_MEMBER(unit, shared_rules) && unit->shared_rules != latest_shared)
        rules_add(latest_shared = unit->shared_rules);
}

static void refuse(uint32_t abi)
{
    static bool said;
    char bytes[16];
    struct text number = TEXT_IN(bytes);

    text_add_number(&number, abi);
    if (!said)
        MESSAGE("code built for ABI ", number.bytes, " runs untraced: this runtime, ",
                TTRACE_VERSION, ", knows only ABI 1 and 2; install a newer ttrace");
    said = true;
}

_Static_assert(TTRACE_ABI == 1 && TTRACE_ABI_WITH_KEYS == 2, "refuse() names them");

static void enroll(const struct ttrace_unit *unit, struct ttrace_word *program_word)
{
    bool on = process_start(), moved = false;
    struct hold hold;

    if (!lock_enter(&hold))
        return;
    if (!ttrace_abi_is_known(unit->abi) || unit->size < offsetof(struct ttrace_unit, folder)) {
        refuse(unit->abi);
    } else {
        moved = program_word && !program_word_known;
        if (moved)
            threads_move_words(program_word);
        program_word_known |= moved;
        if (!program_word_known)
            remember(unit->module);
        connect_module(unit->module, on);
        add_sites(unit, on && !records_error());
        if (on)
            add_rules(unit);
    }
    lock_leave(&hold);
    sampling_prepare_thread();
    if (moved)
        repoint_early_modules();
}

static const struct ttrace_module *linked_module(void)
{
    static struct ttrace_module module;

    if (!__atomic_load_n(&module.searched, __ATOMIC_ACQUIRE)) {
        if (process_start())
            connect_module(&module, true);
        __atomic_store_n(&module.searched, 1, __ATOMIC_RELEASE);
    }
    return &module;
}

static const struct runtime this_copy = {sizeof this_copy, enroll, linked_module};

EXPORT void ttrace_enroll(const struct ttrace_unit *unit, struct ttrace_word *program_word)
{
    election_winner(&this_copy)->enroll(unit, program_word);
}

EXPORT const struct ttrace_module *ttrace_linked_module(void)
{
    return election_winner(&this_copy)->linked_module();
}

/* The anchor of abi.h. It answers as every release of glibc does. */
EXPORT __attribute__((weak)) const char *gnu_get_libc_release(void)
{
    return "stable";
}
