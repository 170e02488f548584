#include "runtime/sampling/visits.h"

#include "runtime/sampling/rota.h"
#include "runtime/threads/threads.h"

enum { MASK_INTERVAL_NS = 50000000 };

static bool wants_mask(const struct watch *watch)
{
    return (watch->is_hidden || watch->tick.is_wanted) && watch->tick.has_stack &&
           !tick_is_crowded_out(&watch->tick) && (!watch->is_resting || !watch->tick.is_wanted) &&
           watch->last.moment.time >= watch->mask_is_due_at;
}

static void visit(struct watch *watch, const struct round *round)
{
    struct profiler *profiler = watch->profiler;
    const uint32_t owner = profiler->owner;
    const struct subject subject = watch_subject(watch, round);
    const bool looks_at_mask = wants_mask(watch);
    uint64_t mask;

    uint32_t id = mutex_lend();
    struct sighting sighting = sighting_of(&subject);
    bool has_mask = looks_at_mask && sighting_of_mask(subject.tid, &mask);
    mutex_take_back(id);

    if (profiler->owner != owner)
        return; /* it has been reaped meanwhile */
    if (!sighting.cpu_ns) {
        threads_reap(profiler);
        return;
    }
    watch_see(watch, &sighting, round);
    rota_review(watch, sighting.moment.time);
    tick_see_call(&watch->tick, sighting.call);
    if (has_mask)
        tick_see_mask(&watch->tick, mask);
    if (looks_at_mask) {
        watch->mask_is_due_at = sighting.moment.time + clock_ticks(MASK_INTERVAL_NS);
        tick_want(&watch->tick, watch->tick.is_wanted || watch->is_hidden);
    }
}

struct visits visits_make(const struct round *round)
{
    struct visits visits = {0};

    if (!records.header)
        return visits;
    threads_reap_ending();
    tick_check_handler();
    rota_begin_round(clock_ns(round->interval));
    for (struct watch *watch; (watch = rota_next(false));) {
        visits.disturb |= watch_has_contested_bursts(watch);
        visit(watch, round);
        visits.intrude |= watch->last.activity == ACTIVITY_READY || watch->last.is_displaced;
    }

    uint64_t start = clock_now_bare();
    for (struct watch *watch; (watch = rota_next(true));)
        visit(watch, round);
    rota_end_round();
    visits.resting_ticks = recording_elapsed(start, clock_now_bare());
    __atomic_store_n(&records.header->heartbeat, clock_now_bare(), __ATOMIC_RELAXED);
    clock_calibrate();
    return visits;
}
