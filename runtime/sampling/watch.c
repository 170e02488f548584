#include "runtime/sampling/watch.h"

#include "runtime/base/settings.h"
#include "runtime/profiler/scope.h"
#include "runtime/sampling/fairness.h"
#include "runtime/sampling/interval.h"
#include "runtime/sampling/places.h"

#include <sys/syscall.h>

enum {
    LATE_NS = 50000, /* beyond what waking takes anyway */
    CROWD = 32,      /* threads, at which each is visited less often than a tick comes */
    LEAST_BURST_NS = 100000,
    STIRRING_PART = 1000, /* of its time, in which a resting thread may run and go on resting */
};

void watch_start(struct profiler *profiler)
{
    struct watch *watch = profiler->watch;
    struct sighting now = sighting_of_clocks(profiler->tid);
    struct recording_thread *thread = profiler->thread;

    ASSERT_LOCKED();
    watch->profiler = profiler;
    watch->last = now;
    watch->place = 0;
    watch->moved_at = now.moment.time;
    watch->ready_ahead = watch->slept = watch->cpu = watch->seen_cpu = watch->mask_is_due_at = 0;
    watch->ready = watch->known_sleeps = 0;
    watch->is_hidden = watch->is_in_crowd = watch->may_share_word = watch->shares_processor = false;
    watch->batch = (struct batch){.is_first = true};
    /* The first sample of a forked child stands for its time since the fork. */
    if (profiler->inherited && !thread->cpu) {
        watch->last.moment.time = thread->start;
        watch->last.cpu_ns = 0;
    }
    thread->visited_at = watch->last.moment.time;
}

static bool is_late(const struct round *round)
{
    return round->lateness > clock_ticks(LATE_NS);
}

bool watch_has_contested_bursts(const struct watch *watch)
{
    return batch_has_slept_lately(&watch->batch) && watch_has_rivals(watch);
}

/* A sampler that is late has had its moment chosen by the scheduler, which favours some points of a
 * burst. Where that is to be expected, ticks are better, if the thread can have fair ones. */
static bool is_fair_moment(const struct watch *watch, const struct round *round)
{
    return !is_late(round) &&
           (round->is_prompt || watch_has_rivals(watch) || tick_obstacle(&watch->tick));
}

struct subject watch_subject(const struct watch *watch, const struct round *round)
{
    return (struct subject){
        .tid = watch->profiler->tid,
        .word = watch->profiler->word,
        .is_ending = watch->profiler->thread->ended,
        .is_resting = watch->is_resting,
        .may_share_word = watch->may_share_word,
        /* One that waits long for its turns may never be seen asleep. */
        .may_have_woken = batch_has_slept_lately(&watch->batch) || watch_has_rivals(watch),
        .may_be_displaced = is_fair_moment(watch, round),
        .shares_processor = watch->shares_processor,
        .lateness_ns = clock_ns(round->lateness),
        .last = watch->last,
    };
}

void watch_skip(struct watch *watch, const struct sighting *sighting)
{
    watch->last.moment = sighting->moment;
    watch->last.cpu_ns = sighting->cpu_ns;
    watch->last.ready_ns = larger_of(watch->last.ready_ns, sighting->ready_ns);
    watch->last.sleeps = larger_of(watch->last.sleeps, sighting->sleeps);
    watch->profiler->thread->visited_at = sighting->moment.time;
}

/* The node for what it waits in at a place, or 0 if it does not wait. */
static recording_ref wait_of(struct watch *watch, const struct sighting *sighting,
                             recording_ref place)
{
    recording_ref before = watch->profiler->thread->waiting;

    if (sighting->activity == ACTIVITY_READY)
        return places_wait(watch->profiler, place, WAIT_PROCESSOR);
    if (sighting->activity != ACTIVITY_BLOCKED)
        return 0;
    /* After a stop, the kernel goes on with a sleep under this name. */
    if (sighting->call == SYS_restart_syscall && before && place == watch->place)
        return before;
    return places_wait(watch->profiler, place, sighting->call);
}

/* A thread whose clock has not moved is where it was, so its time is no estimate. */
static void see_unmoved(struct watch *watch, const struct sighting *sighting,
                        const struct round *round, uint64_t ticks)
{
    struct recording_thread *thread = watch->profiler->thread;
    recording_ref wait = wait_of(watch, sighting, watch->place);

    if (!wait || (thread->waiting && ticks > round_few_intervals(round))) {
        wait = thread->waiting;
    } else if (sighting->activity == ACTIVITY_READY) {
        watch->ready_ahead += ticks;
    } else if (wait != thread->waiting) {
        thread->waiting = wait;
        watch->slept = 0;
    }
    if (wait && wait == thread->waiting)
        watch->slept += ticks;
    watch->batch.saw_blocked |= thread->waiting != 0;
    places_add_exact(watch->profiler,
                     wait ? wait : places_wait(watch->profiler, watch->place, WAIT_PROCESSOR),
                     sighting->moment.time, ticks);
}

static struct sample sample_of(struct watch *watch, const struct sighting *sighting,
                               const struct round *round, const struct interval *interval)
{
    const struct period *period = &interval->period;
    uint64_t ticks = watch->place ? period->wall : larger_of(period->wall, round->interval);
    uint64_t weight =
        round->is_memoryless && !watch->is_resting ? round->interval + round->lateness : ticks;
    bool waits = sighting->activity == ACTIVITY_BLOCKED ||
                 (sighting->activity == ACTIVITY_READY && period->cpu < period->wall / 2);
    struct sample sample = {
        .time = interval->end,
        .weight = smaller_of(weight, round_heaviest_sample(round)) + 1,
        .ticks = ticks,
        .place = interval->place,
        .node = waits ? wait_of(watch, sighting, interval->place) : interval->place,
        .activity = sighting->activity,
    };

    /* The sampler had to wait for this sleep to begin, so every sleep gets such a sample, however
     * short it is. It counts only if there are no better ones. */
    if (sample.activity == ACTIVITY_BLOCKED && is_late(round) && period->cpu >= round->lateness / 2)
        sample.weight = smaller_of(sample.weight, round->interval) / BATCH_SIZE + 1;
    return sample;
}

/* Chance alone seldom leaves the samples of so much CPU time this far short. */
static void judge_sight(struct watch *watch, const struct batch_outcome *outcome, uint64_t interval)
{
    enum { SOME = 12, MANY = 64, PLENTY = 256 };

    watch->cpu += outcome->cpu;
    watch->seen_cpu += smaller_of(outcome->seen_cpu, 2 * outcome->cpu + interval);
    if (watch->batch.cpu_since ||
        (watch->cpu > SOME * interval && watch->seen_cpu < watch->cpu / 4) ||
        (watch->cpu > MANY * interval && watch->seen_cpu < watch->cpu / 5 * 3))
        watch->is_hidden = true;
    if (watch->cpu > PLENTY * interval) {
        /* Some schedulers let the sampler in only at some points of a burst. */
        watch->is_hidden |=
            watch_has_contested_bursts(watch) && watch->seen_cpu < watch->cpu / 4 * 3;
        watch->is_hidden &= watch->batch.cpu_since || watch->seen_cpu < watch->cpu / 8 * 7;
        watch->cpu /= 2;
        watch->seen_cpu /= 2;
        watch->ready /= 2;
        if (!watch->is_hidden && settings.signal != SIGNAL_ALWAYS)
            tick_want(&watch->tick, false);
    }
}

static void close_batch(struct watch *watch, const struct round *round, bool is_last)
{
    uint32_t obstacle = watch->is_hidden ? tick_obstacle(&watch->tick) : 0;
    struct batch_terms terms = {
        .interval = round->interval,
        .heaviest = round_heaviest_sample(round),
        .tick_length = watch->tick.is_armed ? clock_ticks(tick_length_ns()) : 0,
        .is_hidden = watch->is_hidden,
        .is_in_crowd = watch->is_in_crowd,
        .is_contested = watch_has_contested_bursts(watch),
        .only_ticks = settings.signal == SIGNAL_ALWAYS,
        .has_no_remedy = obstacle,
        .is_last = is_last,
    };
    struct batch_outcome outcome = batch_close(&watch->batch, watch->profiler, &terms);

    judge_sight(watch, &outcome, round->interval);
    fairness_note(outcome.cpu, outcome.is_ticked && terms.is_contested);
    if (outcome.unseen_cpu)
        interval_give_up(watch, outcome.unseen_cpu, outcome.unseen_cpu,
                         watch->is_hidden ? PROFILE_BLIND_STARVED | obstacle : 0);
}

static void see_moved(struct watch *watch, const struct sighting *sighting,
                      const struct round *round, recording_ref place)
{
    struct recording_thread *thread = watch->profiler->thread;
    struct interval interval = interval_until(watch, sighting, round, place);
    const struct period whole = interval.whole;

    thread->cpu += whole.cpu;
    watch->batch.saw_blocked |= sighting->sleeps > watch->last.sleeps;
    if (watch->is_resting && round->resting > CROWD) {
        watch->is_in_crowd = true;
        watch->is_hidden |= thread->waiting && whole.cpu > clock_ticks(LEAST_BURST_NS);
    }
    watch->is_hidden |= round->working > CROWD && watch_has_contested_bursts(watch);
    if (!watch->is_resting || whole.cpu > whole.wall / STIRRING_PART)
        watch->moved_at = interval.end;
    if (sighting->activity == ACTIVITY_RUNNING)
        watch->shares_processor = sighting->is_displaced;
    watch->last.activity = place ? sighting->activity : ACTIVITY_UNKNOWN;
    watch->last.is_displaced = sighting->is_displaced;
    if (!place) {
        batch_add(&watch->batch, interval.period, NULL);
        thread->waiting = 0;
        return;
    }

    struct sample sample = sample_of(watch, sighting, round, &interval);
    sample.follows_sleep = whole.cpu + whole.ready < whole.wall - whole.wall / 8;
    /* The rest of this burst gets a sample in every round, and its start only this one. */
    if (watch->is_resting && sample.activity == ACTIVITY_RUNNING)
        sample.weight += recording_elapsed(whole.cpu + sample.weight, whole.wall);
    batch_add(&watch->batch, interval.period, &sample);
    thread->waiting = sighting->activity == ACTIVITY_BLOCKED ? sample.node : 0;
    watch->place = place;
}

void watch_see(struct watch *watch, const struct sighting *sighting, const struct round *round)
{
    struct profiler *profiler = watch->profiler;
    uint64_t now = sighting->moment.time;

    ASSERT_LOCKED();
    if (now <= watch->last.moment.time || sighting->cpu_ns < watch->last.cpu_ns)
        return;

    bool has_moved =
        sighting->cpu_ns != watch->last.cpu_ns || watch->last.activity == ACTIVITY_UNKNOWN;
    recording_ref place = has_moved || watch->may_share_word
                              ? places_of_word(profiler, &sighting->word)
                              : watch->place;
    recording_ref after_wait = scope_node_after_team_wait(profiler);
    /* An OpenMP worker's wait also ends while it sleeps, and while its word cannot be read. */
    if (after_wait && !(place && records_node(place)->kind == RECORDING_SAMPLED &&
                        records_node(place)->parent == after_wait))
        place = after_wait;
    has_moved |= place && place != watch->place;
    /* After its last destructor, a thread's life goes on only while it runs traced code. */
    if (profiler->thread->ended && (!place || place == profiler->root)) {
        watch_skip(watch, sighting);
        watch->last.activity = ACTIVITY_UNKNOWN;
        return;
    }
    if (profiler->thread->ended)
        profiler->thread->last = larger_of(profiler->thread->last, now);
    if (has_moved)
        see_moved(watch, sighting, round, place);
    else
        see_unmoved(watch, sighting, round, now - watch->last.moment.time);
    watch_skip(watch, sighting);
    if (batch_is_due(&watch->batch, now))
        close_batch(watch, round, false);
}

void watch_settle(struct watch *watch, const struct round *round)
{
    struct sighting sighting = sighting_of_clocks(watch->profiler->tid);

    watch_see(watch, &sighting, round);
    close_batch(watch, round, true);
}
