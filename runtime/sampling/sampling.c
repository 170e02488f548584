#include "runtime/sampling/sampling.h"

#include "runtime/base/image.h"
#include "runtime/base/os/threads.h"
#include "runtime/base/settings.h"
#include "runtime/profiler/call_categories.h"
#include "runtime/sampling/fairness.h"
#include "runtime/sampling/places.h"
#include "runtime/sampling/rota.h"
#include "runtime/sampling/sampler.h"

static bool is_on, has_sampled_code;

/* NULL unless the thread is being watched. */
static struct watch *watch_of(const struct profiler *profiler)
{
    return profiler->watch && profiler->watch->profiler ? profiler->watch : NULL;
}

static bool give_watch(struct profiler *profiler)
{
    if (is_on && !profiler->watch)
        profiler->watch = arena_take(&profiler_arena, sizeof *profiler->watch);
    return profiler->watch;
}

static void on_created(struct profiler *profiler)
{
    give_watch(profiler);
}

static void on_attached(struct profiler *profiler)
{
    if (!is_on)
        return;
    records.header->has_sampler = true;
    records.header->has_sampled_sites = has_sampled_code;
    if (give_watch(profiler)) {
        watch_start(profiler);
        rota_add(profiler->watch);
    }
    sampler_keep_running();
}

void sampling_settle(struct profiler *profiler)
{
    struct round round = sampler_round();

    if (watch_of(profiler))
        watch_settle(profiler->watch, &round);
}

/* A sanitizer unmaps its signal stack at a thread's end, unseen. */
static void on_ending(struct profiler *profiler)
{
    sampling_settle(profiler);
    if (profiler->watch)
        tick_end(&profiler->watch->tick);
}

static void on_reaped(struct profiler *profiler)
{
    on_ending(profiler);
    if (watch_of(profiler)) {
        rota_remove(profiler->watch);
        profiler->watch->profiler = NULL;
    }
}

static bool prepare_tick(void)
{
    struct profiler *profiler = this_profiler;

    return profiler->watch && !(profiler->attached && profiler->thread->ended) &&
           tick_prepare(&profiler->watch->tick, profiler->tid);
}

static void on_starting(void)
{
    prepare_tick();
}

const struct thread_observer sampling_observer = {
    on_created, on_starting, on_attached, sampling_follow_scheduling, on_ending, on_reaped};

static void see_own_thread(enum activity activity)
{
    struct profiler *profiler = this_profiler;
    struct sighting sighting = sighting_of_clocks(profiler->tid);
    struct round round = sampler_round();

    if (activity != ACTIVITY_UNKNOWN)
        sighting.word = *profiler->word;
    sighting.activity = activity;
    watch_see(profiler->watch, &sighting, &round);
}

static void on_tick(int number, siginfo_t *info, void *context)
{
    struct profiler *profiler = this_profiler;

    (void)number;
    (void)context;
    if (info->si_code != SI_TIMER || !profiler->owner || mutex_is_held())
        return;
    mutex_acquire();
    if (!clock_is_paused() && threads_attach(profiler) && watch_of(profiler)) {
        see_own_thread(ACTIVITY_TICKED);
        records.header->heartbeat = clock_now_bare();
    }
    sampler_keep_running();
    mutex_release();
}

static void watch_older_thread(struct profiler *profiler)
{
    on_attached(profiler);
    if (!watch_of(profiler))
        return;

    const struct sighting *now = &profiler->watch->last;
    struct recording_thread *thread = profiler->thread;
    thread->cpu =
        smaller_of(clock_ticks(now->cpu_ns), recording_elapsed(thread->start, now->moment.time));
    places_add_past(profiler, now->moment.time, thread->cpu);
}

/* A thread that was blocked at the last visit has been there until about now. */
static void visit_latest_samples(const struct profiler *profiler, uint64_t now,
                                 stretch_visitor *visit)
{
    const struct recording_thread *thread = profiler->thread;
    const struct watch *watch = watch_of(profiler);

    for (uint32_t at = 0; watch && at < watch->batch.count; at++) {
        const struct sample *sample = &watch->batch.samples[at];

        visit(&(struct recording_stretch){recording_elapsed(sample->ticks, sample->time),
                                          sample->time, sample->ticks, sample->place, 1});
    }
    visit(&(struct recording_stretch){
        thread->visited_at, now, recording_elapsed(thread->visited_at, now), thread->waiting, 1});
}

void sampling_start(bool has_sampled_sites)
{
    size_t count;
    struct profiler *const *live = threads_live(&count);

    has_sampled_code |= has_sampled_sites;
    if (records.header)
        records.header->has_sampled_sites = has_sampled_code;
    if (!is_on) {
        is_on = true;
        tick_set_up(on_tick);
        call_categories_set_up(visit_latest_samples);
        for (size_t at = 0; at < count; at++)
            if (live[at]->attached)
                watch_older_thread(live[at]);
        if (this_profiler->owner)
            on_created(this_profiler);
    }
    sampler_keep_running();
}

/* The sampler cannot take a processor from a real-time thread, even to arm its tick. */
void sampling_follow_scheduling(void)
{
    struct watch *watch = this_profiler->watch;
    struct hold hold;

    if (watch && watch->tick.has_stack && (settings.signal == SIGNAL_ALWAYS || os_is_real_time()) &&
        image_is_ours() && lock_enter(&hold)) {
        if (this_profiler->watch)
            tick_want(&watch->tick, true);
        lock_leave(&hold);
    }
}

void sampling_prepare_thread(void)
{
    if (prepare_tick())
        sampling_follow_scheduling();
}

void sampling_before_clone(void)
{
    if (this_profiler->watch)
        this_profiler->watch->may_share_word = true;
}

void sampling_hold_tick(void)
{
    if (this_profiler->watch)
        tick_hold(&this_profiler->watch->tick);
}

void sampling_release_tick(void)
{
    if (this_profiler->watch)
        tick_release(&this_profiler->watch->tick);
}

void sampling_release_sampler(void)
{
    struct hold hold;

    sampler_release();
    if (lock_enter(&hold)) {
        sampling_continue();
        lock_leave(&hold);
    }
}

void sampling_before_pause(void)
{
    if (watch_of(this_profiler))
        see_own_thread(ACTIVITY_UNKNOWN);
}

void sampling_after_resume(void)
{
    if (watch_of(this_profiler)) {
        struct sighting sighting = sighting_of_clocks(this_profiler->tid);

        watch_skip(this_profiler->watch, &sighting);
        this_profiler->watch->last.activity = ACTIVITY_UNKNOWN;
    }
    sampler_wake();
}

void sampling_forget_all(void)
{
    sampler_forget();
    rota_forget_all();
    fairness_forget();
    tick_forget_all();
}

void sampling_continue(void)
{
    if (is_on)
        sampler_keep_running();
}
