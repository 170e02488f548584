#include "cli/input/perf/named_frames.h"

#include "cli/base/allocate.h"
#include "cli/input/perf/call_target.h"
#include "common/base/affix.h"
#include "common/base/array.h"

#include <string.h>

#define NO_SITE UINT32_MAX

/* The function that one call instruction names, when the next frame is in one binary. */
struct known_call {
    struct call_key {
        struct code_place caller;
        uint64_t callee_binary;
    } key;
    uint32_t site;
    bool is_imported;
    const struct symbol *symbol; /* in the callee's binary, or NULL */
};

struct named_frames named_frames_create(const struct binaries *binaries, struct profile *profile)
{
    return (struct named_frames){binaries, code_sites_create(binaries, profile),
                                 RECORD_SET(struct known_call)};
}

void named_frames_free(struct named_frames *frames)
{
    code_sites_free(frames->code);
    record_set_free(&frames->calls);
}

static void resolve_import(struct code_sites *code, const char *name, struct known_call *call)
{
    uint32_t binary = call->key.callee_binary;

    call->symbol = symbols_global_named(code_sites_symbols(code, binary), name);
    if (!call->symbol && binary == call->key.caller.binary)
        return; /* The sample is in the linker's stub. */
    call->is_imported = true;
    if (call->symbol && !call->symbol->is_chooser) {
        struct place_sites definition = code_sites_at(code, binary, call->symbol->start);

        if (definition.has_source) {
            call->site = definition.sites[0];
            return;
        }
    }
    call->site = code_sites_named(code, binary, name);
}

static const struct known_call *find_call(struct named_frames *frames, struct code_place caller,
                                          uint32_t callee_binary)
{
    struct call_key key = {caller, callee_binary};
    struct known_call *call = record_set_find(&frames->calls, &key);
    const struct binary *binary = &frames->binaries->items[caller.binary];

    if (call)
        return call;
    call = allocated(record_set_get(&frames->calls, &key));
    call->site = NO_SITE;
    if (!caller.is_call || binary->state != BINARY_OPEN)
        return call;

    struct call_target target = call_target_before(
        binary, code_sites_symbols(frames->code, caller.binary), caller.address + 1);
    if (target.function)
        call->site = code_sites_at(frames->code, caller.binary, target.function->start).sites[0];
    else if (target.imported)
        resolve_import(frames->code, target.imported, call);
    return call;
}

/* Whether the frame's function is the one that was imported, by whatever name. */
static bool is_the_import(const struct known_call *call, const struct place_sites *own)
{
    if (!call->is_imported || own->has_source)
        return false;
    if (!own->symbol)
        return true;
    return call->symbol && (call->symbol->is_chooser || call->symbol->start == own->symbol->start);
}

static bool counts_for_caller(const struct named_frames *frames, struct code_place caller,
                              struct code_place frame, const struct place_sites *own)
{
    const struct binary *binary = &frames->binaries->items[frame.binary];

    if (binary->is_vdso)
        return true;
    return !own->symbol && !own->has_source && caller.binary == frame.binary &&
           (binary->is_library || code_sites_symbols(frames->code, frame.binary)->has_locals);
}

void named_frames_get(struct named_frames *frames, const struct code_place *caller,
                      struct code_place frame, struct frame_sites *result)
{
    struct place_sites own = code_sites_at(frames->code, frame.binary, frame.address);

    result->count = 0;
    if (caller) {
        const struct known_call *call = find_call(frames, *caller, frame.binary);

        if (call->site != NO_SITE)
            result->sites[result->count++] = call->site;
        if (is_the_import(call, &own) || counts_for_caller(frames, *caller, frame, &own))
            return;
    }
    memcpy(result->sites + result->count, own.sites, own.count * sizeof *own.sites);
    result->count += own.count;
}

bool named_frames_is_start_up(struct named_frames *frames, struct code_place frame)
{
    static const char *const names[] = {"libc_start_main", "libc_start_call_main", "start_thread",
                                        "clone", "clone3"};
    const struct binary *binary = &frames->binaries->items[frame.binary];
    struct place_sites own = code_sites_at(frames->code, frame.binary, frame.address);

    if (own.has_source)
        return false;
    if (!own.symbol)
        return binary->is_glibc || binary_is_at_entry(binary, frame.address);

    const char *name = own.symbol->name + strspn(own.symbol->name, "_");
    for (size_t index = 0; index < ARRAY_COUNT(names); index++)
        if (strcspn(name, "@") == strlen(names[index]) && starts_with(name, names[index]))
            return true;
    return own.symbol->start == binary->entry;
}
