/* What the sampler makes of sightings that no test could bring about. They are made up, and so is
 * the clock. */
#include "fake_run.h"
#include "runtime/base/lock.h"
#include "runtime/sampling/places.h"
#include "runtime/sampling/watch.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stdio.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <cmocka.h>

#define MS 1000000ULL

static struct watch watch;
static struct sighting sighting;
static struct hold hold;
static recording_ref scopes[2];
static uint64_t found_ms[2];

/* It opens two scopes, for sightings to find the thread in. */
static void start_watching(void)
{
    BEGIN(PARSE);
    scopes[0] = this_profiler->word->node;
    BEGIN(EMIT);
    scopes[1] = this_profiler->word->node;
    lock_enter(&hold);
    this_profiler->watch = &watch;
    watch_start(this_profiler);
    watch.last.ready_ns = watch.last.sleeps = 1; /* since 0 is for unknown */
    sighting = watch.last;
    sighting.word = *this_profiler->word;
}

static void see(enum activity activity, int scope, uint64_t wall_ms, uint64_t cpu_ms)
{
    sighting.moment.time += wall_ms * MS;
    sighting.cpu_ns += cpu_ms * MS;
    sighting.activity = activity;
    sighting.call = activity == ACTIVITY_BLOCKED ? SYS_read : SIGHTING_NO_CALL;
    sighting.word.node = scopes[scope];
    watch_see(&watch, &sighting, &(struct round){.interval = 2 * MS, .is_prompt = true});
}

static void *stop_watching(recording_ref first, recording_ref second)
{
    found_ms[0] = (records_node(first)->samples + MS / 2) / MS;
    found_ms[1] = (records_node(second)->samples + MS / 2) / MS;
    this_profiler->watch = NULL;
    lock_leave(&hold);
    return NULL;
}

/* One batch, with a sleep of 2 ms in the first scope, and a gap of 6 ms in the second. */
static void *gap(void *is_sleep)
{
    start_watching();
    see(ACTIVITY_RUNNING, 0, 2, 2);
    sighting.sleeps++;
    see(ACTIVITY_BLOCKED, 0, 3, 1);
    see(ACTIVITY_RUNNING, 1, 2, 2);
    sighting.sleeps += is_sleep != NULL;
    see(ACTIVITY_RUNNING, 1, 8, 2);
    while (watch.batch.count)
        see(ACTIVITY_RUNNING, 1, 2, 2);
    return stop_watching(places_wait(this_profiler, scopes[0], SYS_read),
                         places_wait(this_profiler, scopes[1], WAIT_PROCESSOR));
}

static void time_that_a_host_takes_is_no_sleep(void **state)
{
    (void)state;
    fake_run_thread(gap, NULL);
    assert_int_equal(found_ms[0], 2);
    assert_int_equal(found_ms[1], 6);
}

static void a_sleep_between_two_samples_is_one(void **state)
{
    fake_run_thread(gap, state);
    assert_int_equal(found_ms[0], 8);
    assert_int_equal(found_ms[1], 0);
}

/* Every tick falls in the second scope, which has a quarter of the time. */
static void *loop_in_step(void *unused)
{
    (void)unused;
    start_watching();
    for (int turn = 0; turn < BATCH_SIZE / 2; turn++) {
        see(ACTIVITY_RUNNING, turn % 4 == 0, 2, 2);
        see(ACTIVITY_TICKED, 1, 2, 2);
    }
    return stop_watching(scopes[0], scopes[1]);
}

static void the_sampler_divides_a_loop_that_keeps_step_with_the_ticks(void **state)
{
    (void)state;
    fake_run_thread(loop_in_step, NULL);
    assert_int_equal(found_ms[0], 48);
    assert_int_equal(found_ms[1], 16);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(time_that_a_host_takes_is_no_sleep),
        cmocka_unit_test(a_sleep_between_two_samples_is_one),
        cmocka_unit_test(the_sampler_divides_a_loop_that_keeps_step_with_the_ticks),
    };

    fake_run_start(true);

    int failures = cmocka_run_group_tests(tests, NULL, NULL);
    fake_run_end();
    fflush(NULL);
    _exit(failures);
}
