/* Time in the OpenMP library is a scope with no call, of the function that called the library and
 * in the category "(openmp)". The thread that starts a region leaves that scope for its own part of
 * the body. A worker opens a scope for its part at the region's origin, and then one for its wait,
 * which ends as recording_team.h says. Where untraced code starts a region or a task, none of it is
 * traced.
 */
#include "runtime/entry/openmp.h"

#include "common/recording/recording_team.h"
#include "runtime/entry/hooks.h"
#include "runtime/profiler/origin.h"
#include "runtime/profiler/scope.h"
#include "runtime/profiler/tree.h"
#include "runtime/recording/names.h"
#include "runtime/threads/threads.h"

#include <string.h>

enum { REGION_BITS = 10 };

/* What a position holds. */
struct parcel {
    uint32_t origin : ORIGIN_BITS, region : REGION_BITS;
    recording_ref team; /* or 0 */
    union {
        /* From TTRACE_CALL_TEAM to its bodies. It spares a worker the look at its team's record. */
        uint64_t last_region_end;
        uint64_t token; /* from any other `before` to its `after` */
    };
};

_Static_assert(sizeof(struct parcel) == sizeof(struct ttrace_position), "a parcel must fit");
_Static_assert(RECORDING_REGIONS == 1 << REGION_BITS, "a region's number must fit");

/* NULL if the thread is in no traced code. */
static struct profiler *traced_profiler(void)
{
    struct profiler *profiler = this_profiler;

    if (!profiler->attached && !(profiler = profiler->inherited ? threads_profiler() : NULL))
        return NULL;
    scope_end_team_wait(profiler);
    return profiler_top(profiler)->node != profiler->root || profiler->word->site > TTRACE_SITE_IDLE
               ? profiler
               : NULL;
}

/* For the library's time, when it is called from that node with that site in the word. */
static uint32_t library_site(recording_ref node, uint32_t word_site)
{
    return TREE_OPENMP_KEY |
           (names_is_site(word_site) ? word_site : tree_site_of(records_node(node)->key));
}

static uint64_t enter_library(struct profiler *profiler, uint16_t marks)
{
    uint32_t site = library_site(profiler_top(profiler)->node, profiler->word->site);

    return site == TREE_OPENMP_KEY
               ? 0
               : scope_open(profiler, &(struct opening){.site = site,
                                                        .stack_pointer = SCOPE_NO_STACK,
                                                        .marks = marks});
}

static void set_word(struct profiler *profiler, uint32_t origin)
{
    struct ttrace_word word = origin_word(origin);

    __atomic_store_n(&profiler->word->site, TTRACE_SITE_IDLE, __ATOMIC_RELEASE);
    __atomic_store_n(&profiler->word->context, word.context, __ATOMIC_RELEASE);
    __atomic_store_n(&profiler->word->site, word.site, __ATOMIC_RELEASE);
}

/* ---- The thread that starts a region ---- */

static struct recording_team *team_at(struct profiler *profiler, uint32_t depth)
{
    struct hold hold;

    if (depth >= PROFILER_TEAMS)
        return NULL;
    if (!profiler->teams[depth] && records_has_room() && profiler_lock(profiler, &hold)) {
        profiler->teams[depth] = profiler_take(profiler, sizeof(struct recording_team));
        profiler_unlock(profiler, &hold);
    }
    return profiler->teams[depth];
}

static uint32_t region_before(uint32_t region)
{
    return (region - 1) % RECORDING_REGIONS;
}

static struct parcel start_region(struct profiler *profiler)
{
    struct parcel parcel = {.origin = origin_here(profiler)};
    if (!parcel.origin)
        return parcel;

    const struct recording_team *team = team_at(profiler, profiler->team_depth++);
    if (team) {
        parcel.team = records_ref(team);
        parcel.region = team->region % RECORDING_REGIONS;
        parcel.last_region_end = team->ends[region_before(parcel.region) % RECORDING_TEAM_ENDS];
    }
    enter_library(profiler, FRAME_STARTS_REGION);
    return parcel;
}

/* A worker may have been left out of the regions since its last. */
static void hand_out_ends(struct profiler *profiler, const struct recording_team *team)
{
    struct hold hold;
    size_t count;

    if (!profiler_lock(profiler, &hold))
        return;
    for (struct profiler *const *live = threads_live(&count); count--;) {
        uint64_t *place = live[count]->attached ? &live[count]->thread->team_wait : NULL;
        uint64_t wait = place ? __atomic_load_n(place, __ATOMIC_RELAXED) : 0;

        if (recording_wait_team(wait) == records_ref(team))
            __atomic_compare_exchange_n(place, &wait,
                                        recording_wait_until(recording_wait_end(wait, team)), false,
                                        __ATOMIC_RELEASE, __ATOMIC_RELAXED);
    }
    profiler_unlock(profiler, &hold);
}

static void end_region(struct profiler *profiler)
{
    uint64_t now = scope_time(profiler);
    /* A child that was forked in the region has not started it. */
    uint32_t depth = profiler->team_depth ? --profiler->team_depth : PROFILER_TEAMS;
    struct recording_team *team = depth < PROFILER_TEAMS ? profiler->teams[depth] : NULL;

    if (profiler_top(profiler)->marks & FRAME_STARTS_REGION)
        scope_close(profiler, now);
    if (!team)
        return;

    uint64_t region = team->region;
    __atomic_store_n(&team->ends[region % RECORDING_TEAM_ENDS], now, __ATOMIC_RELAXED);
    __atomic_store_n(&team->region, (region + 1) % RECORDING_REGIONS, __ATOMIC_RELEASE);
    if (team->region % (RECORDING_TEAM_ENDS / 2) == 0)
        hand_out_ends(profiler, team);
}

/* ---- Bodies ---- */

static uint64_t enter_origin(struct profiler *profiler, uint32_t origin)
{
    uint64_t token = scope_open(
        profiler, &(struct opening){.site = origin_site(origin), .stack_pointer = SCOPE_NO_STACK});

    if (token) {
        if (profiler_top(profiler)->node == profiler->root)
            profiler->thread->sampled = true;
        set_word(profiler, origin);
    }
    return token;
}

static void begin_region_body(struct profiler *profiler, struct parcel *parcel)
{
    uint64_t *wait = &profiler->thread->team_wait;

    if (profiler_top(profiler)->marks & FRAME_STARTS_REGION) {
        scope_close(profiler, scope_time(profiler));
        parcel->token = 0;
        return;
    }
    if (parcel->team && __atomic_load_n(wait, __ATOMIC_RELAXED) ==
                            recording_wait_for(parcel->team, region_before(parcel->region)))
        __atomic_store_n(wait, recording_wait_until(parcel->last_region_end), __ATOMIC_RELAXED);
    if (!(parcel->token = enter_origin(profiler, parcel->origin)))
        parcel->origin = 0;
}

/* Any scope that opens over the wait takes the hook's slow path, since it lies at address 0. */
static void wait_for_team(struct profiler *profiler, const struct parcel *parcel,
                          recording_ref body, uint64_t now)
{
    struct ttrace_word word = origin_word(parcel->origin);
    struct opening opening = {
        .site = library_site(body, word.site), .at = &now, .marks = FRAME_WAITS_FOR_TEAM};

    if (opening.site == TREE_OPENMP_KEY || !parcel->team ||
        !records_contain(parcel->team, sizeof(struct recording_team)) ||
        !(opening.node = tree_scope_node(profiler, body, opening.site, word.context)))
        return;
    __atomic_store_n(&profiler->thread->team_wait, recording_wait_for(parcel->team, parcel->region),
                     __ATOMIC_RELEASE);
    scope_open(profiler, &opening);
}

static void end_region_body(struct profiler *profiler, const struct parcel *parcel)
{
    if (!parcel->token) {
        set_word(profiler, parcel->origin);
        enter_library(profiler, FRAME_STARTS_REGION);
        return;
    }

    const struct recording_frame *frame = scope_find(profiler, parcel->token);
    if (frame) {
        recording_ref body = frame->node;
        uint64_t now = scope_time(profiler);

        scope_end(profiler, parcel->token, now);
        wait_for_team(profiler, parcel, body, now);
    }
}

/* ---- The hooks ---- */

static void enter_body(uint32_t call, struct parcel *parcel)
{
    struct profiler *profiler = origin_exists(parcel->origin) ? threads_profiler() : NULL;

    if (!profiler)
        *parcel = (struct parcel){0};
    else if (call == TTRACE_CALL_REGION_BODY)
        begin_region_body(profiler, parcel);
    else
        parcel->token = enter_origin(profiler, parcel->origin);
}

static struct parcel call_library(uint32_t call)
{
    struct profiler *profiler = traced_profiler();
    struct parcel parcel = {0};

    if (!profiler)
        return parcel;
    if (call == TTRACE_CALL_TEAM)
        return start_region(profiler);
    if (call == TTRACE_CALL_TASK)
        parcel.origin = origin_here(profiler);
    parcel.token = enter_library(profiler, 0);
    return parcel;
}

static bool is_openmp(uint32_t call, const struct ttrace_position *position)
{
    return position && call >= TTRACE_CALL_TEAM && call <= TTRACE_CALL_OPENMP_WAIT;
}

void openmp_before(uint32_t call, struct ttrace_position *position)
{
    struct parcel parcel;

    if (!is_openmp(call, position))
        return;
    memcpy(&parcel, position, sizeof parcel);
    if (call == TTRACE_CALL_REGION_BODY || call == TTRACE_CALL_TASK_BODY)
        enter_body(call, &parcel);
    else
        parcel = call_library(call);
    memcpy(position, &parcel, sizeof parcel);
}

void openmp_after(uint32_t call, struct ttrace_position *position)
{
    struct profiler *profiler = this_profiler;
    struct parcel parcel;

    if (!is_openmp(call, position) || !profiler->attached)
        return;
    memcpy(&parcel, position, sizeof parcel);
    if (call != TTRACE_CALL_TEAM && call != TTRACE_CALL_REGION_BODY) {
        if (parcel.token)
            hook_end(parcel.token);
    } else if (origin_exists(parcel.origin)) {
        if (call == TTRACE_CALL_TEAM)
            end_region(profiler);
        else
            end_region_body(profiler, &parcel);
    }
}
