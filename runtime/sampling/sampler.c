#include "runtime/sampling/sampler.h"

#include "runtime/base/image.h"
#include "runtime/base/message.h"
#include "runtime/base/os/files.h"
#include "runtime/base/os/memory.h"
#include "runtime/base/os/threads.h"
#include "runtime/base/os/time.h"
#include "runtime/base/proc.h"
#include "runtime/base/text.h"
#include "runtime/sampling/pace.h"
#include "runtime/sampling/privilege.h"
#include "runtime/sampling/rota.h"
#include "runtime/sampling/visits.h"
#include "runtime/threads/threads.h"

#include <errno.h>

enum {
    FORK_GRACE_NS = 4000000, /* a child that calls exec() by then leaves no recording */
    CHECK_INTERVAL_NS = 20000000,
    MEMORY_SIZE = 64 << 10,
    MOST_TO_WAKE_IT = 16,
};

/* A new one can start while the one before is still leaving. */
static char *memories[2];

static struct sampler {
    uint32_t alive[2]; /* by memory */
    uint32_t tid;
    uint32_t wakes, holds;
    bool is_running, has_failed, is_sleeping_long, is_prompt;
    bool was_away; /* since its last whole round */
    struct pace pace;
    uint64_t round_length;
    uint64_t away_until; /* with pauses, as clock_moment() counts */
} sampler;

static uint64_t with_pauses(struct clock_moment moment)
{
    return moment.time + moment.paused;
}

static uint64_t planned_interval_ns(void)
{
    uint64_t age_ns = clock_ns(recording_elapsed(image.start, clock_now_bare()));

    return pace_interval_ns(&sampler.pace, age_ns, rota_working());
}

struct round sampler_round(void)
{
    ASSERT_LOCKED();
    return (struct round){.interval = clock_ticks(planned_interval_ns()),
                          .length = sampler.round_length,
                          .working = rota_working(),
                          .resting = rota_resting(),
                          .is_prompt = sampler.is_prompt,
                          .follows_absence = sampler.was_away};
}

static bool leader_has_gone(void)
{
    char byte = 0, status[256];
    int error = os_read_safely(image.pid, &byte, &byte, 1);

    if (!error || error == -ESRCH)
        return error;
    os_read_file("/proc/self/status", status, sizeof status);
    return text_after(status, "\nState:\tZ");
}

/* Threads that end by the system call alone, as a child of clone() does, do not end the process. */
static bool has_no_other_thread(void)
{
    size_t count;
    struct profiler *const *live = threads_live(&count);

    for (size_t at = 0; at < count; at++)
        if (live[at]->tid != image.pid && os_thread_exists(image.pid, live[at]->tid))
            return false;
    return true;
}

static void give_up(int error, const char *what)
{
    message_fault(error, what, NULL, "from here on, time is not sampled");
    records_count_loss(PROFILE_LOST_SAMPLES, 1);
    sampler.has_failed = sampler.was_away = true;
}

/* libcap's psx calls send one of these to every task of the process, and wait until each has either
 * run their handler or ended. That handler needs libc. */
static bool is_asked_to_act(void)
{
    enum { LIBCS_SETXID_SIGNAL = 33 };
    return os_pending_signals() & (OS_SIGNAL(SIGSYS) | OS_SIGNAL(LIBCS_SETXID_SIGNAL));
}

/* The next tick of any of these threads starts it again, with the rights that they then have. */
static void step_aside(void)
{
    size_t count;
    struct profiler *const *live = threads_live(&count);

    sampler.away_until = with_pauses(clock_moment()) + clock_ticks(CHECK_INTERVAL_NS / 2);
    for (size_t at = 0; at < smaller_of(count, MOST_TO_WAKE_IT); at++)
        if (live[at]->watch && live[at]->watch->profiler)
            tick_want(&live[at]->watch->tick, true);
}

static bool should_go_on(struct privilege *privilege, uint64_t *delay_ns)
{
    uint32_t id = mutex_lend();
    bool is_asked = is_asked_to_act(), follows = privilege_follow(privilege);
    bool may_be_alone = leader_has_gone();
    uint64_t cpu_ns = os_clock_ns(CLOCK_THREAD_CPUTIME_ID);
    *delay_ns = sighting_of_own_delay();
    mutex_take_back(id);

    pace_note_clock(&sampler.pace, cpu_ns);
    if (!follows)
        give_up(EPERM, "the sampler cannot drop its privileges");
    else if (is_asked)
        step_aside();
    return follows && !is_asked && !records_error() && !(may_be_alone && has_no_other_thread());
}

/* Returns the round that follows. `delay_ns` is its own time ready, as of a recent round. */
static struct round rest(uint64_t ns, uint64_t delay_ns)
{
    uint32_t wakes = sampler.wakes;
    uint64_t due = with_pauses(clock_moment()) + clock_ticks(ns);
    uint32_t id = mutex_lend();

    os_wait(&sampler.wakes, wakes, ns);

    uint64_t lateness = recording_elapsed(due, with_pauses(clock_moment()));
    bool was_stopped = clock_ns(lateness) > CHECK_INTERVAL_NS &&
                       sighting_of_own_delay() < delay_ns + clock_ns(lateness) / 2;
    mutex_take_back(id);

    struct round round = sampler_round();
    round.lateness = lateness;
    round.follows_stop = was_stopped;
    return round;
}

/* Also during a pause: 'ttrace resume' needs a recording to find. */
static void attach_forked_child(void)
{
    size_t count;
    struct profiler *const *live = threads_live(&count);

    if (count && live[0]->inherited)
        threads_attach(live[0]);
}

static void make_rounds(void)
{
    uint64_t random = image.id, checked_at = 0, delay_ns = 0;
    uint64_t rest_ns = records.header ? PACE_SHORTEST_NS : FORK_GRACE_NS;
    struct privilege privilege = privilege_now();
    struct visits visits = {0};

    while (!sampler.holds) {
        struct round round = rest(rest_ns, delay_ns);
        uint64_t now = with_pauses(clock_moment());

        round.is_memoryless = visits.disturb;
        if (!sampler.holds)
            attach_forked_child();
        if (!clock_is_paused() && !sampler.holds) {
            visits = visits_make(&round);
            sampler.was_away = false;
        }
        pace_note_round(&sampler.pace, round.working, clock_ns(visits.resting_ticks),
                        visits.intrude);
        if (now > checked_at + clock_ticks(CHECK_INTERVAL_NS)) {
            if (!should_go_on(&privilege, &delay_ns))
                return;
            checked_at = now;
        }
        sampler.round_length = recording_elapsed(now, with_pauses(clock_moment()));
        sampler.is_sleeping_long = clock_is_paused();
        rest_ns = sampler.is_sleeping_long ? PACE_LONGEST_NS
                  : visits.disturb         ? pace_memoryless(planned_interval_ns(), &random)
                                           : pace_jittered(planned_interval_ns(), &random);
    }
}

static int run(void *unused)
{
    uint64_t status = 0;

    (void)unused;
    sighting_set_up();
    os_set_thread_name("ttrace-sampler");
    bool is_prompt = os_wake_promptly();
    mutex_acquire();
    sampler.is_prompt = is_prompt;
    make_rounds();
    sampler.is_running = false;
    sampler.was_away = true;
    mutex_release();
    /* The status of a process may be that of its last thread. */
    proc_stat_number(0, PROC_EXIT_CODE, &status);
    return (int)(status >> 8 & 0xff);
}

void sampler_keep_running(void)
{
    int free = __atomic_load_n(&sampler.alive[0], __ATOMIC_ACQUIRE) != 0;

    ASSERT_LOCKED();
    if (sampler.is_running || sampler.holds || sampler.has_failed || sampler.alive[free] ||
        records_error() || with_pauses(clock_moment()) < sampler.away_until || !image_is_ours())
        return;
    if (!memories[free])
        memories[free] = os_map_stack(MEMORY_SIZE);

    int tid = memories[free]
                  ? os_start_thread(run, memories[free], MEMORY_SIZE, &sampler.alive[free])
                  : -ENOMEM;
    if (tid < 0)
        give_up(-tid, "cannot start the sampler's thread");
    sampler.tid = tid < 0 ? 0 : (uint32_t)tid;
    sampler.is_running = tid >= 0;
}

static void wake(void)
{
    __atomic_add_fetch(&sampler.wakes, 1, __ATOMIC_RELEASE);
    os_wake(&sampler.wakes);
}

void sampler_wake(void)
{
    ASSERT_LOCKED();
    if (sampler.is_sleeping_long)
        wake();
    sampler.is_sleeping_long = false;
}

void sampler_hold(void)
{
    enum { MOST_NAPS = 1000, NAP_NS = 20000 };
    struct hold hold;

    if (!lock_enter(&hold))
        return;
    uint32_t tid = sampler.alive[0] || sampler.alive[1] ? sampler.tid : 0;
    sampler.holds++;
    wake();
    lock_leave(&hold);

    os_await_thread(&sampler.alive[0]);
    os_await_thread(&sampler.alive[1]);
    /* unshare() needs it gone from the kernel's list too, which takes a moment more. */
    for (int naps = 0; tid && naps < MOST_NAPS && os_thread_exists(image.pid, tid); naps++)
        os_wait(&sampler.alive[0], 0, NAP_NS);
}

void sampler_release(void)
{
    struct hold hold;

    if (!lock_enter(&hold))
        return;
    sampler.holds -= sampler.holds > 0;
    lock_leave(&hold);
}

void sampler_forget(void)
{
    sampler = (struct sampler){0};
}
