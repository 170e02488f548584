/* A coroutine's scopes nest in those of whoever resumes it. The plugin cannot add to a coroutine's
 * frame, so the scopes of ttrace.h that are open at a suspension wait in a table, by its address.
 */
#include "runtime/entry/coroutine.h"

#include "runtime/base/message.h"
#include "runtime/profiler/saved_stack.h"
#include "runtime/profiler/scope.h"
#include "runtime/profiler/suspended.h"
#include "runtime/threads/threads.h"

enum { MAX_ADDRESSES = 1 << 20, VISIT_SLOTS = 1024, VISIT_BITS = 16 };

/* A token is the frame that the part began on, this if its own scope is the next, and its visit. */
#define HAS_OWN_SCOPE (1ULL << 32)
#define VISIT_SHIFT 33

static struct table *suspended;

/* Another thread may resume a coroutine before the part that suspended it has returned. What that
 * part then puts away would never be taken out, or by the next coroutine at that address. So each
 * entry leaves its mark here: the address, and a count. */
static uint64_t visits[VISIT_SLOTS];

static uint64_t *visit_slot(uint64_t address)
{
    return &visits[table_hash(address, 0) % VISIT_SLOTS];
}

static uint16_t mark_visit(uint64_t address)
{
    uint64_t *slot = visit_slot(address);
    uint16_t visit = (uint16_t)(__atomic_load_n(slot, __ATOMIC_RELAXED) + 1);

    __atomic_store_n(slot, address << VISIT_BITS | visit, __ATOMIC_SEQ_CST);
    return visit;
}

static bool visited_since(uint64_t address, uint16_t visit)
{
    __atomic_thread_fence(__ATOMIC_SEQ_CST);

    uint64_t mark = __atomic_load_n(visit_slot(address), __ATOMIC_RELAXED);
    return (mark ^ address << VISIT_BITS) >> VISIT_BITS == 0 && (uint16_t)mark != visit;
}

static uint32_t take_out(uint64_t address)
{
    uint32_t stack = SAVED_STACK_EMPTY;
    struct hold hold;

    if (table_get(&suspended, address, 0) > SAVED_STACK_EMPTY && lock_enter(&hold)) {
        stack = table_get(&suspended, address, 0);
        table_set(&suspended, &lasting_arena, address, 0, SAVED_STACK_EMPTY);
        lock_leave(&hold);
    }
    return stack;
}

static bool has_room_for(uint64_t address)
{
    if (!suspended || suspended->count < MAX_ADDRESSES || table_get(&suspended, address, 0))
        return true;
    message_cap(PROFILE_LOST_SCOPES,
                "too many coroutines; a new one's scopes end where it is suspended");
    return false;
}

static bool put_away(uint64_t address, uint16_t visit, uint32_t stack)
{
    struct hold hold;

    if (!stack || !lock_enter(&hold))
        return false;

    bool kept = has_room_for(address) && !visited_since(address, visit) &&
                table_set(&suspended, &lasting_arena, address, 0, stack);
    if (kept && visited_since(address, visit))
        kept = !table_set(&suspended, &lasting_arena, address, 0, SAVED_STACK_EMPTY);
    lock_leave(&hold);
    return kept;
}

uint64_t coroutine_enter(uint32_t site, const void *coroutine)
{
    struct profiler *profiler = threads_profiler();
    if (!profiler || !coroutine)
        return 0;

    uint64_t token = (uint64_t)mark_visit((uint64_t)coroutine) << VISIT_SHIFT |
                     records_ref(profiler_top(profiler));
    struct opening own = {.site = site, .stack_pointer = (uint64_t)__builtin_dwarf_cfa()};
    if (site && scope_open(profiler, &own))
        token |= HAS_OWN_SCOPE;

    uint32_t stack = take_out((uint64_t)coroutine);
    if (stack != SAVED_STACK_EMPTY) {
        recording_ref base = records_ref(profiler_top(profiler));

        saved_stack_nest(profiler, stack);
        suspended_take(profiler, base, coroutine);
    }
    return token;
}

/* The frame `base` or the next above it, if that is open. `base` may be another thread's. */
static const struct recording_frame *open_frame(struct profiler *profiler, recording_ref base,
                                                bool next)
{
    const struct recording_frame *frame = profiler_top(profiler);

    while (frame->below && (next ? frame->below : records_ref(frame)) != base)
        frame = records_at(frame->below);
    return (next ? frame->below : records_ref(frame)) == base ? frame : NULL;
}

void coroutine_leave(uint64_t token, const void *coroutine)
{
    struct profiler *profiler = threads_profiler();
    recording_ref base = (recording_ref)token;
    const struct recording_frame *own =
        profiler ? open_frame(profiler, base, token & HAS_OWN_SCOPE) : NULL;
    if (!own)
        return;

    suspended_put(profiler, records_ref(own), coroutine);
    if (own != profiler_top(profiler) &&
        !put_away((uint64_t)coroutine, (uint16_t)(token >> VISIT_SHIFT),
                  saved_stack_above(profiler, records_ref(own))))
        profiler_count_loss(profiler, PROFILE_LOST_SCOPES);
    if (records_ref(profiler_top(profiler)) != base)
        scope_close_above(profiler, base, scope_time(profiler));
}
