#include "runtime/entry/process.h"

#include "runtime/base/clock.h"
#include "runtime/base/image.h"
#include "runtime/base/message.h"
#include "runtime/base/os/threads.h"
#include "runtime/base/os/time.h"
#include "runtime/base/settings.h"
#include "runtime/entry/hooks.h"
#include "runtime/entry/jump_buffer.h"
#include "runtime/entry/jumps.h"
#include "runtime/entry/trace_file.h"
#include "runtime/profiler/spent.h"
#include "runtime/profiler/timeline.h"
#include "runtime/profiler/word.h"
#include "runtime/recording/names.h"
#include "runtime/recording/paths.h"
#include "runtime/sampling/sampling.h"

#include <errno.h>
#include <pthread.h>
#include <stdlib.h>

enum phase { UNSTARTED, STARTING, ON, OFF };

static uint32_t phase;
static bool finished;
static _Thread_local bool starting;
static _Thread_local uint32_t stack_at_fork;

static void begin_child(void)
{
    if (phase != ON)
        return;
    finished = false;
    message_forget();
    sampling_forget_all();
    threads_forget_all();
    records_forget();
    image_begin(true);
}

static void before_fork(void)
{
    stack_at_fork = jumps_open_scopes();
    clock_before_fork();
}

static void after_fork_in_child(void)
{
    struct hold hold;

    /* An earlier fork handler with traced code in it has made us notice already. */
    if (!image_is_ours())
        mutex_note_fork();
    if (!lock_enter(&hold))
        return;
    if (!this_profiler->owner)
        threads_inherit(stack_at_fork);
    sampling_continue();
    lock_leave(&hold);
    sampling_prepare_thread();
}

/* Where the kernel does not wipe a child's profilers, it would go on in its parent's recording. */
void process_notice_child(void)
{
    struct hold hold;

    if (mutex_notices_forks() || image_is_ours())
        return;
    mutex_note_fork();
    if (lock_enter(&hold))
        lock_leave(&hold);
}

void process_leave_at_once(void)
{
    struct hold hold;

    /* A child that shares this memory ends, but the process goes on. */
    if (!image_is_ours() || !lock_enter(&hold))
        return;
    if (records.header) {
        threads_for_each(sampling_settle);
        records.header->heartbeat = clock_now_bare();
        __atomic_store_n(&records.header->finished, true, __ATOMIC_RELEASE);
    }
    lock_leave(&hold);
}

static void finish(void)
{
    struct hold hold;

    if (!lock_enter(&hold))
        return;
    bool ours = image_is_ours() && !finished && records_open();
    finished |= ours;
    lock_leave(&hold);
    if (!ours)
        return;

    int error = trace_file_write(paths.trace);
    if (!lock_enter(&hold))
        return;
    if (error)
        message_fault(error, "cannot write", paths.trace,
                      "'ttrace report' can read the .recording beside it");
    records_close(!error);
    lock_leave(&hold);
}

static void finish_on_exit(int status, void *unused)
{
    (void)status;
    (void)unused;
    finish();
}

/* Destructors are all run by one exit handler, in an order that is not ours to choose. A handler
 * that is added meanwhile runs after the last of them. */
__attribute__((destructor(101))) static void on_destruction(void)
{
    if (phase == ON && on_exit(finish_on_exit, NULL) != 0)
        finish();
}

/* Times empty scopes through the real hooks, before there is anything else in the tree. */
static void measure_scope_cost(struct profiler *profiler, uint32_t site)
{
    enum { ROUNDS = 8, SCOPES = 32 };
    uint64_t (*volatile begin)(uint32_t) = hook_begin;
    void (*volatile end)(uint64_t) = hook_end;
    uint64_t least = UINT64_MAX;

    for (int round = 0; round < ROUNDS; round++) {
        uint64_t start = clock_now();
        for (int scope = 0; scope < SCOPES; scope++)
            end(begin(site));

        uint64_t ticks = clock_now() - start;
        least = ticks < least ? ticks : least;
    }
    records.header->scope_cost_ps = clock_ns(least * 1000 / SCOPES);

    struct recording_node *node = records_at(profiler->thread->nodes);
    node->calls = node->ticks = profiler_top(profiler)->children = 0;
    records.header->latencies = 0;
}

/* Returns the site to measure with, or 0 if nothing is recorded. */
static uint32_t set_up(void)
{
    static const struct site_text probe = {
        PROFILE_SITE_BLOCK, 0, "(ttrace)", "", "", "", NULL, false};

    settings_read();
    word_set_up();
    if (settings.mode == MODE_OFF)
        return 0;
    threads_set_up(&sampling_observer);
    lock_set_up(begin_child);
    clock_start();
    image_begin(false);
    paths_set_up();
    return records_open() ? names_add_site(&probe) : 0;
}

static void start(void)
{
    struct hold hold;

    lock_enter(&hold);
    uint32_t probe = set_up();
    lock_leave(&hold);
    if (settings.mode == MODE_OFF)
        return;

    struct profiler *profiler = probe ? threads_profiler() : NULL;
    if (profiler)
        measure_scope_cost(profiler, probe);
    jump_buffer_set_up();
    pthread_atfork(before_fork, NULL, after_fork_in_child);
    at_quick_exit(finish);

    lock_enter(&hold);
    clock_calibrate();
    timeline_start();
    spent_start();
    if (settings.mode == MODE_PAUSED)
        clock_pause();
    if (probe && settings.always_sample)
        sampling_start(false);
    lock_leave(&hold);
    sampling_prepare_thread();
}

bool process_start(void)
{
    uint32_t seen = UNSTARTED;

    if (__atomic_compare_exchange_n(&phase, &seen, STARTING, false, __ATOMIC_ACQUIRE,
                                    __ATOMIC_ACQUIRE)) {
        int error = errno;
        starting = true;
        start();
        errno = error;
        __atomic_store_n(&phase, settings.mode == MODE_OFF ? OFF : ON, __ATOMIC_RELEASE);
    }
    /* The starting thread can come back here through the program's allocator. */
    while ((seen = __atomic_load_n(&phase, __ATOMIC_ACQUIRE)) == STARTING && !starting)
        os_wait(&phase, STARTING, NS_PER_SECOND / 10000);
    return seen == ON;
}
