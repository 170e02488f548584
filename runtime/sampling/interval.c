#include "runtime/sampling/interval.h"

#include "runtime/sampling/places.h"

enum {
    LONG_GAP_NS = 50000000,      /* no sample stands for more than this and a few intervals */
    LONGEST_REST_NS = 500000000, /* likewise, for a thread that is visited rarely */
};

static bool is_long(uint64_t ticks, const struct round *round, uint64_t beyond_ns)
{
    return ticks > round_few_intervals(round) + clock_ticks(beyond_ns);
}

/* Where a pause lies within it, the thread is taken to have worked alike in both parts. */
static struct period period_until(struct watch *watch, const struct sighting *sighting)
{
    const struct sighting *last = &watch->last;
    uint64_t paused = recording_elapsed(last->moment.paused, sighting->moment.paused);
    struct period period = {
        .wall = sighting->moment.time - last->moment.time,
        .cpu = clock_ticks(sighting->cpu_ns - last->cpu_ns),
        .ready =
            last->ready_ns ? clock_ticks(recording_elapsed(last->ready_ns, sighting->ready_ns)) : 0,
    };
    uint64_t counted = smaller_of(period.ready, watch->ready_ahead);

    watch->ready += period.ready;
    watch->ready_ahead = sighting->ready_ns && sighting->activity != ACTIVITY_READY
                             ? 0
                             : watch->ready_ahead - counted;
    period.ready -= counted;
    if (paused) {
        double share = (double)period.wall / (double)(period.wall + paused);

        period.cpu = (uint64_t)((double)period.cpu * share);
        period.ready = (uint64_t)((double)period.ready * share);
    }
    return period;
}

void interval_give_up(struct watch *watch, uint64_t ticks, uint64_t cpu, uint32_t blind_spots)
{
    watch->profiler->thread->unseen += ticks;
    watch->profiler->thread->unseen_cpu += cpu;
    records.header->blind_spots |= blind_spots;
}

/* The kernel tells of time ready only once the thread runs. Some of it has passed for sleep. */
static void see_late_start(struct watch *watch, struct period *period)
{
    uint64_t earlier =
        smaller_of(recording_elapsed(recording_elapsed(period->cpu, period->wall), period->ready),
                   watch->slept);

    if (earlier)
        places_move_exact(watch->profiler->thread->waiting,
                          places_wait(watch->profiler, watch->place, WAIT_PROCESSOR), earlier);
    period->ready -= earlier;
    watch->slept = 0;
}

static void add_time_ready(struct watch *watch, recording_ref place, struct interval *interval,
                           uint64_t ticks)
{
    if (ticks)
        places_add_exact(watch->profiler, places_wait(watch->profiler, place, WAIT_PROCESSOR),
                         interval->end - interval->period.wall + ticks, ticks);
    interval->period.wall -= ticks;
}

/* It was ready during the round that took its processor, and no sample can see that. */
static void see_displacement(struct watch *watch, const struct round *round,
                             struct interval *interval)
{
    struct period *period = &interval->period;
    uint64_t ticks = smaller_of(smaller_of(period->ready, period->wall), round->length);

    if (watch->last.is_displaced && watch->place) {
        add_time_ready(watch, watch->place, interval, ticks);
        period->ready -= ticks;
    }
}

/* Time that it neither ran nor was ready, with no sleep to explain it: a hypervisor has taken its
 * processor. One that is ready among rivals may have time that the kernel has yet to tell of. */
static void see_theft(struct watch *watch, const struct sighting *sighting,
                      struct interval *interval)
{
    const struct period *period = &interval->period;

    if (sighting->sleeps && sighting->sleeps <= watch->known_sleeps && interval->place &&
        sighting_follows_gap(&watch->last, sighting) &&
        (sighting->activity == ACTIVITY_RUNNING || !watch_has_rivals(watch)))
        add_time_ready(watch, interval->place, interval,
                       recording_elapsed(period->cpu + period->ready, period->wall));
    watch->known_sleeps = sighting->sleeps
                              ? sighting->sleeps
                              : watch->known_sleeps + (sighting->activity == ACTIVITY_BLOCKED);
}

/* Takes out of an interval what its one sample cannot stand for. */
static void take_out_gaps(struct watch *watch, const struct sighting *sighting,
                          const struct round *round, struct interval *interval)
{
    struct period *period = &interval->period;
    uint64_t cpu = smaller_of(period->cpu, period->wall);
    uint64_t asleep = recording_elapsed(period->cpu + period->ready, period->wall);
    recording_ref before = watch->profiler->thread->waiting;

    if (round->follows_absence && is_long(period->wall, round, LONG_GAP_NS)) {
        interval_give_up(watch, period->wall, cpu, PROFILE_BLIND_NO_SAMPLER);
        *period = (struct period){0};
        return;
    }
    /* Ticks alone see no sleep. */
    if (round->follows_absence && is_long(asleep, round, 0)) {
        interval_give_up(watch, asleep, 0, PROFILE_BLIND_NO_SAMPLER);
        period->wall -= asleep;
        asleep = 0;
    }
    /* It has slept on where it was; or the whole process was stopped. */
    if (!before && watch->place &&
        (sighting->activity != ACTIVITY_BLOCKED || round->follows_stop) &&
        is_long(asleep, round, LONG_GAP_NS))
        before = places_wait(watch->profiler, watch->place, WAIT_OTHER);
    if (before && asleep > round_heaviest_sample(round)) {
        places_add_exact(watch->profiler, before, interval->end - period->wall + asleep, asleep);
        period->wall -= asleep;
    }
    if (is_long(cpu, round, watch->is_resting ? LONGEST_REST_NS : LONG_GAP_NS)) {
        interval_give_up(watch, cpu, cpu, PROFILE_BLIND_STARVED | tick_obstacle(&watch->tick));
        period->wall -= cpu;
        period->cpu = 0;
        watch->is_hidden = true;
    }
}

struct interval interval_until(struct watch *watch, const struct sighting *sighting,
                               const struct round *round, recording_ref place)
{
    struct period whole = period_until(watch, sighting);
    struct interval interval = {whole, whole, sighting->moment.time, place};

    see_displacement(watch, round, &interval);
    see_late_start(watch, &interval.period);
    take_out_gaps(watch, sighting, round, &interval);
    see_theft(watch, sighting, &interval);
    return interval;
}
