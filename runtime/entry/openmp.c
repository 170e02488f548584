/* Time in the OpenMP library is a scope with no call, of the function that called the library and
 * in the category "(openmp)". The thread that starts a region leaves that scope for its own part of
 * the body. A worker opens a scope for its part at the region's origin, and then one for its wait,
 * which ends as recording_team.h says. Where untraced code starts a region or a task, none of it is
 * traced.
 */
#include "runtime/entry/openmp.h"

#include "common/recording/recording_team.h"
#include "runtime/base/clock.h"
#include "runtime/profiler/frames.h"
#include "runtime/profiler/origin.h"
#include "runtime/profiler/scope.h"
#include "runtime/profiler/tree.h"
#include "runtime/profiler/word.h"
#include "runtime/recording/names.h"
#include "runtime/threads/threads.h"

enum {
    REGION_BITS = 10,
    OWN_REGION = 1, /* no origin's number: the body is that of the thread that started the region */
};

/* What a position holds. */
struct parcel {
    uint32_t origin : ORIGIN_BITS, region : REGION_BITS;
    recording_ref team; /* or 0 */
    union {
        /* From TTRACE_CALL_TEAM to its bodies. It spares a worker the look at its team's record. */
        uint64_t last_region_end;
        /* From any other `before` to its `after`: with OWN_REGION the word, and else the token. */
        struct {
            uint32_t site, context;
        };
        uint64_t token;
    };
} __attribute__((may_alias));

_Static_assert(sizeof(struct parcel) == sizeof(struct ttrace_position), "a parcel must fit");
_Static_assert(RECORDING_REGIONS == 1 << REGION_BITS, "a region's number must fit");

/* NULL if the thread is in no traced code. */
HOT struct profiler *traced_profiler(void)
{
    struct profiler *profiler = this_profiler;

    if (!profiler->attached && !(profiler = profiler->inherited ? threads_profiler() : NULL))
        return NULL;
    scope_end_team_wait(profiler);
    return profiler_top(profiler)->node != profiler->root || profiler->word->site > TTRACE_SITE_IDLE
               ? profiler
               : NULL;
}

/* As scope_open(), at the speed of a hook if this thread has opened such a scope before. */
HOT bool open_again(struct profiler *profiler, struct push scope, uint64_t *token)
{
    const struct table *nodes;
    struct view view;

    if (!open_view(profiler, &view, &nodes))
        return false;

    uint64_t state = LOAD(view.thread->state);
    scope.start = larger_of(scope.start, view.thread->last);
    return push(view, nodes, state, &scope, token);
}

HOT uint64_t open_scope(struct profiler *profiler, uint32_t site, uint16_t marks)
{
    struct push scope = {.start = clock_now(), .stack_pointer = SCOPE_NO_STACK, .marks = marks};
    uint64_t token;

    scope.key = tree_key(profiler_top(profiler)->node, site);
    if (open_again(profiler, scope, &token))
        return token;
    return scope_open(
        profiler, &(struct opening){.site = site, .stack_pointer = SCOPE_NO_STACK, .marks = marks});
}

/* For the library's time, when it is called from that node with that site in the word. */
HOT uint32_t library_site(recording_ref node, uint32_t word_site)
{
    uint32_t site = word_site > TTRACE_SITE_IDLE ? names_site_in_word(word_site) : 0;
    bool is_sampled = site && names_is_site(site);

    return TREE_OPENMP_KEY | (is_sampled ? site : tree_site_of(records_node(node)->key));
}

static uint64_t enter_library(struct profiler *profiler, uint16_t marks)
{
    uint32_t site = library_site(profiler_top(profiler)->node, profiler->word->site);
    return site == TREE_OPENMP_KEY ? 0 : open_scope(profiler, site, marks);
}

/* ---- The thread that starts a region ---- */

COLD void add_team(struct profiler *profiler, uint32_t depth)
{
    struct hold hold;

    if (records_has_room() && profiler_lock(profiler, &hold)) {
        profiler->teams[depth] = profiler_take(profiler, sizeof(struct recording_team));
        profiler_unlock(profiler, &hold);
    }
}

HOT struct recording_team *team_at(struct profiler *profiler, uint32_t depth)
{
    if (depth >= PROFILER_TEAMS)
        return NULL;
    if (!profiler->teams[depth])
        add_team(profiler, depth);
    return profiler->teams[depth];
}

static uint32_t region_before(uint32_t region)
{
    return (region - 1) % RECORDING_REGIONS;
}

HOT struct parcel start_region(struct profiler *profiler)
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
COLD void hand_out_ends(struct profiler *profiler, const struct recording_team *team)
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
    uint64_t now = clock_now();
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

/* 0 if there is no such origin. */
static uint64_t enter_origin(uint32_t number)
{
    struct origin origin = origin_of(number);
    struct profiler *profiler = origin.scope ? threads_profiler() : NULL;
    if (!profiler)
        return 0;

    scope_end_team_wait(profiler);
    uint64_t token = open_scope(profiler, origin.scope, 0);
    if (token) {
        if (profiler_top(profiler)->node == profiler->root)
            profiler->thread->sampled = true;
        word_set(profiler->word, origin.site, origin.context);
    }
    return token;
}

static void begin_region_body(struct parcel *parcel)
{
    struct profiler *profiler = this_profiler;

    if (profiler->attached && parcel->origin) {
        uint64_t *wait = &profiler->thread->team_wait;

        if (profiler_top(profiler)->marks & FRAME_STARTS_REGION) {
            scope_close(profiler, clock_now());
            *parcel = (struct parcel){.origin = OWN_REGION,
                                      .site = profiler->word->site,
                                      .context = profiler->word->context};
            return;
        }
        if (parcel->team &&
            LOAD(*wait) == recording_wait_for(parcel->team, region_before(parcel->region)))
            STORE(*wait, recording_wait_until(parcel->last_region_end));
    }
    parcel->token = enter_origin(parcel->origin);
}

/* Any scope that opens over the wait takes the hook's slow path, since it lies at address 0. */
static void wait_for_team(struct profiler *profiler, const struct parcel *parcel,
                          recording_ref body, uint64_t now)
{
    struct origin origin = origin_of(parcel->origin);
    uint32_t site = library_site(body, origin.site), context = profiler->word->context;
    struct push scope = {tree_key(body, site), &origin.context, now, .marks = FRAME_WAITS_FOR_TEAM};
    uint64_t token;

    if (site == TREE_OPENMP_KEY || !origin.scope || !parcel->team ||
        !records_contain(parcel->team, sizeof(struct recording_team)))
        return;
    STORE(profiler->thread->team_wait, recording_wait_for(parcel->team, parcel->region));
    if (!open_again(profiler, scope, &token)) {
        recording_ref node = tree_scope_node(profiler, body, site, origin.context);

        if (node)
            scope_open(profiler, &(struct opening){site, node, FRAME_WAITS_FOR_TEAM, .at = &now});
    }
    /* What runs next may be the body of an untraced region, which the wait has not called. */
    STORE(profiler->word->context, context);
}

HOT void end_scope(struct profiler *profiler, uint64_t token, uint64_t now)
{
    if (profiler_top(profiler)->token == token)
        scope_close(profiler, now);
    else
        scope_end(profiler, token, now);
}

static void end_region_body(struct profiler *profiler, const struct parcel *parcel)
{
    if (parcel->origin == OWN_REGION) {
        word_set(profiler->word, parcel->site, parcel->context);
        enter_library(profiler, FRAME_STARTS_REGION);
        return;
    }

    const struct recording_frame *frame =
        parcel->token ? scope_find(profiler, parcel->token) : NULL;
    if (frame) {
        recording_ref body = frame->node;
        uint64_t now = clock_now();

        end_scope(profiler, parcel->token, now);
        wait_for_team(profiler, parcel, body, now);
    }
}

/* ---- The hooks ---- */

HOT struct parcel call_library(uint32_t call)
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
    struct parcel *parcel = (void *)position;

    if (!is_openmp(call, position))
        return;
    if (call == TTRACE_CALL_REGION_BODY)
        begin_region_body(parcel);
    else if (call == TTRACE_CALL_TASK_BODY)
        parcel->token = enter_origin(parcel->origin);
    else
        *parcel = call_library(call);
}

void openmp_after(uint32_t call, struct ttrace_position *position)
{
    struct profiler *profiler = this_profiler;
    const struct parcel *parcel = (void *)position;

    if (!is_openmp(call, position) || !profiler->attached)
        return;
    if (call == TTRACE_CALL_REGION_BODY)
        end_region_body(profiler, parcel);
    else if (call == TTRACE_CALL_TEAM && parcel->origin)
        end_region(profiler);
    else if (call != TTRACE_CALL_TEAM && parcel->token)
        end_scope(profiler, parcel->token, clock_now());
}
