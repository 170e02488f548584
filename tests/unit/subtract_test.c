#include "cli/arithmetic/subtract.h"
#include "made_profile.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#include <cmocka.h>

static struct profile earlier, later;

static int make_profiles(void **state)
{
    (void)state;
    made_text(&earlier, "so that no index is the same");
    made_process(&earlier, 7, 100)->duration_ns = 1000;
    made_process(&later, 7, 100)->duration_ns = 3000;
    return 0;
}

static int free_profiles(void **state)
{
    (void)state;
    profile_free(&earlier);
    profile_free(&later);
    return 0;
}

static void assert_node(uint32_t node, uint64_t self_ns, uint64_t calls)
{
    assert_int_equal(later.nodes[node].figures.self_ns, self_ns);
    assert_int_equal(later.nodes[node].figures.calls, calls);
}

static void paths_are_matched_by_name(void **state)
{
    (void)state;
    made_scope(&earlier, made_scope(&earlier, TOP, "serve", 100, 1), "read", 40, 2);
    made_scope(&earlier, TOP, "load", 500, 1);
    uint32_t load = made_scope(&later, TOP, "load", 500, 1);
    uint32_t new_read = made_scope(&later, load, "read", 9, 1);
    uint32_t serve = made_scope(&later, TOP, "serve", 9100, 1);
    uint32_t read = made_scope(&later, serve, "read", 100, 7);
    earlier.threads[0].lifetime_ns = 1000;
    later.threads[0].lifetime_ns = 30000;
    earlier.processes[0].lost[PROFILE_LOST_NAMES] = 2;
    later.processes[0].lost[PROFILE_LOST_NAMES] = 5;

    subtract_profile(&later, &earlier);
    assert_node(load, 0, 0);
    assert_node(new_read, 9, 1);
    assert_node(serve, 9000, 0);
    assert_node(read, 60, 5);
    assert_int_equal(later.threads[0].lifetime_ns, 29000);
    assert_int_equal(later.processes[0].duration_ns, 2000);
    assert_int_equal(later.processes[0].lost[PROFILE_LOST_NAMES], 3);
}

static void what_samples_took_back_is_made_up_within_the_scope(void **state)
{
    (void)state;
    uint32_t scope = made_scope(&earlier, TOP, "run", 0, 1);
    made_sampled(&earlier, scope, "shrinks", 700);
    made_sampled(&earlier, scope, "vanishes", 100);
    made_sampled(&earlier, scope, "grows", 200);
    scope = made_scope(&later, TOP, "run", 0, 2);
    uint32_t shrinks = made_sampled(&later, scope, "shrinks", 500);
    uint32_t grows = made_sampled(&later, scope, "grows", 800);
    uint32_t appears = made_sampled(&later, scope, "appears", 300);
    uint32_t exact = made_scope(&later, scope, "exact", 77, 1);

    subtract_profile(&later, &earlier);
    assert_node(shrinks, 0, PROFILE_UNKNOWN);
    assert_node(grows, 400, PROFILE_UNKNOWN);
    assert_node(appears, 200, PROFILE_UNKNOWN);
    assert_node(exact, 77, 1);
}

static void an_open_scope_may_get_its_detail_later(void **state)
{
    (void)state;
    made_scope(&earlier, TOP, "compile", 300, 1);
    uint32_t scope = made_scope(&later, TOP, "compile", 0, 0);
    uint32_t detail = made_node(&later, PROFILE_DETAIL, scope, "a.c", 500, 3);

    subtract_profile(&later, &earlier);
    assert_node(scope, 0, 0);
    assert_node(detail, 200, 2);
}

static void the_clocks_drift_gives_idle_scopes_no_time(void **state)
{
    (void)state;
    made_scope(&earlier, TOP, "shrinks", 1003, 1);
    made_scope(&earlier, TOP, "grows", 1000, 1);
    uint32_t shrinks = made_scope(&later, TOP, "shrinks", 1000, 1);
    uint32_t grows = made_scope(&later, TOP, "grows", 1001, 1);
    uint32_t busy = made_scope(&later, TOP, "busy", 500, 1);

    subtract_profile(&later, &earlier);
    assert_node(shrinks, 0, 0);
    assert_node(grows, 0, 0);
    assert_node(busy, 498, 1);
}

static void threads_are_followed_into_their_fold(void **state)
{
    (void)state;
    for (uint32_t tid = 200; tid < 203; tid++) {
        made_thread(&earlier, tid, "worker");
        made_scope(&earlier, TOP, "job", 100, 1);
    }
    made_thread(&later, 0, "worker");
    uint32_t folded = made_scope(&later, TOP, "job", 1000, 9);
    made_thread(&later, 202, "renamed");
    uint32_t living = made_scope(&later, TOP, "job", 9100, 1);
    made_thread(&later, 202, "same tid");
    uint32_t successor = made_scope(&later, TOP, "job", 120, 1);

    subtract_profile(&later, &earlier);
    assert_node(folded, 800, 7);
    assert_node(living, 9000, 0);
    assert_node(successor, 120, 1);
}

static void twin_paths_are_one(void **state)
{
    (void)state;
    for (uint64_t twin = 0; twin < 2; twin++) {
        made_scope(&earlier, made_scope(&earlier, TOP, "f", 100, 1), "g", 10, 1);
        made_scope(&later, made_scope(&later, TOP, "f", 120, 2), "g", 10 + twin, 1 + twin);
    }
    subtract_profile(&later, &earlier);
    assert_node(0, 40, 2);
    assert_node(1, 1, 1);
    assert_node(2, 0, 0);
    assert_node(3, 0, 0);
}

static void spans_and_events_keep_what_came_after(void **state)
{
    (void)state;
    uint32_t site = made_site(&earlier, "request", PROFILE_SITE_SPAN);
    profile_add_span(&earlier, &(struct profile_span){0, site, 3, 300});
    site = made_site(&later, "request", PROFILE_SITE_SPAN);
    profile_add_span(&later, &(struct profile_span){0, site, 2, 200});
    profile_add_span(&later, &(struct profile_span){0, site, 2, 250});
    made_event(&later, "before", 0, 1000);
    made_event(&later, "across", 900, 1500);

    subtract_profile(&later, &earlier);
    assert_int_equal(later.spans[0].calls + later.spans[1].calls, 1);
    assert_int_equal(later.spans[0].total_ns + later.spans[1].total_ns, 150);
    assert_int_equal(later.event_count, 1);
    assert_int_equal(later.events[0].start_ns, 0);
    assert_int_equal(later.events[0].end_ns, 500);
}

static void cpu_time_that_moved_is_made_up_within_the_scope(void **state)
{
    (void)state;
    uint32_t scope = made_scope(&earlier, TOP, "run", 0, 1);
    uint32_t first = made_sampled(&earlier, scope, "first", 10000);
    uint32_t second = made_sampled(&earlier, scope, "second", 10000);
    earlier.nodes[first].figures.cpu_ns = 9000;
    earlier.nodes[second].figures.cpu_ns = 1000;
    earlier.nodes[second].figures.variance[TIME_WALL] = 900;
    earlier.threads[0].cpu_ns = 10000;
    profile_add_wait(&earlier, &(struct profile_wait){second, made_text(&earlier, "read"), 9000});

    made_scope(&later, TOP, "run", 0, 2);
    made_sampled(&later, scope, "first", 20000);
    made_sampled(&later, scope, "second", 30000);
    later.nodes[first].figures.cpu_ns = 8000;
    later.nodes[second].figures.cpu_ns = 7000;
    later.nodes[second].figures.variance[TIME_WALL] = 600;
    later.threads[0].cpu_ns = 15000;
    profile_add_wait(&later, &(struct profile_wait){second, made_text(&later, "read"), 13000});
    profile_add_wait(&later, &(struct profile_wait){second, made_text(&later, "poll"), 10000});

    subtract_profile(&later, &earlier);
    assert_int_equal(later.nodes[first].figures.cpu_ns, 0);
    assert_int_equal(later.nodes[second].figures.cpu_ns, 5000);
    assert_int_equal(later.nodes[second].figures.variance[TIME_WALL], 400);
    assert_int_equal(later.threads[0].cpu_ns, 5000);
    assert_int_equal(later.waits[0].ns, 4000);
    assert_int_equal(later.waits[1].ns, 10000);
}

/* Bucket i has the calls from 100 * i up to 100 * (i + 1). */
static uint32_t made_latency(struct profile *profile, const char *name, uint64_t min_ns,
                             uint64_t max_ns, const uint64_t calls[4])
{
    struct profile_latency latency = {0, made_site(profile, name, PROFILE_SITE_TIMED),
                                      calls[0] + calls[1] + calls[2] + calls[3], min_ns, max_ns};
    uint32_t at = profile_add_latency(profile, &latency);

    for (uint64_t index = 0; index < 4; index++)
        if (calls[index])
            profile_add_bucket(profile, &(struct profile_bucket){at, (uint32_t)index, 100 * index,
                                                                 100 * index + 100, calls[index]});
    return at;
}

static void latencies_keep_the_later_calls(void **state)
{
    (void)state;
    made_latency(&earlier, "get", 20, 390, (uint64_t[]){5, 1, 0, 1});
    made_latency(&earlier, "load", 50, 50, (uint64_t[]){1, 0, 0, 0});
    made_latency(&later, "load", 50, 50, (uint64_t[]){1, 0, 0, 0});
    uint32_t first = made_latency(&later, "get", 20, 390, (uint64_t[]){5, 2, 0, 1});
    uint32_t twin = made_latency(&later, "get", 110, 250, (uint64_t[]){0, 3, 1, 0});
    profile_add_slow_call(&later, &(struct profile_slow_call){first, 100, 0, 0, 400, 390});
    profile_add_slow_call(&later, &(struct profile_slow_call){twin, 100, 0, 0, 1500, 250});
    profile_add_slow_part(&later, &(struct profile_slow_part){0, 0, 390});
    profile_add_slow_part(&later, &(struct profile_slow_part){1, 0, 250});

    subtract_profile(&later, &earlier);
    assert_int_equal(later.latency_count, 1);
    assert_int_equal(later.latencies[0].calls, 5);
    assert_int_equal(later.latencies[0].min_ns, 100);
    assert_int_equal(later.latencies[0].max_ns, 300);
    assert_int_equal(later.bucket_count, 2);
    assert_int_equal(later.buckets[0].calls, 4);
    assert_int_equal(later.slow_call_count, 1);
    assert_int_equal(later.slow_calls[0].latency, 0);
    assert_int_equal(later.slow_calls[0].start_ns, 500);
    assert_int_equal(later.slow_part_count, 1);
    assert_int_equal(later.slow_parts[0].slow_call, 0);
    assert_int_equal(later.slow_parts[0].ns, 250);
}

static void stretches_and_counters_keep_what_came_after(void **state)
{
    (void)state;
    uint32_t node = made_scope(&later, TOP, "f", 3000, 1);
    profile_add_stretch(&later, &(struct profile_stretch){0, 500, 500, 500, 5, node, 0});
    profile_add_stretch(&later, &(struct profile_stretch){500, 2500, 1000, 400, 8, node, 0});
    struct profile_event *counter = made_event(&later, "", 1200, 1200);
    counter->site = made_site(&later, "queue", PROFILE_SITE_COUNTER);
    counter->value = 2.5;

    subtract_profile(&later, &earlier);
    assert_int_equal(later.stretch_count, 1);
    assert_int_equal(later.stretches[0].end_ns, 1500);
    assert_int_equal(later.stretches[0].self_ns, 750);
    assert_int_equal(later.stretches[0].cpu_ns, 300);
    assert_int_equal(later.events[0].start_ns, 200);
    assert_true(later.events[0].value == 2.5);
}

static void another_image_of_the_pid_stays_whole(void **state)
{
    (void)state;
    made_scope(&earlier, TOP, "f", 100, 1);
    made_process(&later, 8, 100);
    uint32_t other = made_scope(&later, TOP, "f", 150, 2);

    assert_null(profile_find_process(&earlier, &later.processes[1]));
    assert_ptr_equal(profile_find_process(&earlier, &later.processes[0]), earlier.processes);
    subtract_profile(&later, &earlier);
    assert_node(other, 150, 2);
}

#define TEST(name) cmocka_unit_test_setup_teardown(name, make_profiles, free_profiles)

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(paths_are_matched_by_name),
        TEST(what_samples_took_back_is_made_up_within_the_scope),
        TEST(an_open_scope_may_get_its_detail_later),
        TEST(the_clocks_drift_gives_idle_scopes_no_time),
        TEST(threads_are_followed_into_their_fold),
        TEST(twin_paths_are_one),
        TEST(spans_and_events_keep_what_came_after),
        TEST(cpu_time_that_moved_is_made_up_within_the_scope),
        TEST(latencies_keep_the_later_calls),
        TEST(stretches_and_counters_keep_what_came_after),
        TEST(another_image_of_the_pid_stays_whole),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
