/* Windows and intervals. A simulated thread keeps its own true history, and leaves in the profile
 * only what the runtime would: totals, long calls and samples. */
#include "cli/arithmetic/blur.h"
#include "cli/arithmetic/call_categories.h"
#include "cli/arithmetic/profile_copy.h"
#include "cli/arithmetic/time_shares.h"
#include "cli/arithmetic/window_cut.h"
#include "cli/input/base/profile_check.h"
#include "common/base/array.h"
#include "made_profile.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stdint.h>
#include <stdlib.h>

#include <cmocka.h>

#define US UINT64_C(1000)
#define MS (1000 * US)

enum { MOST_NODES = 600, MOST_STEPS = 200000 };

static struct simulation {
    struct profile profile;
    uint64_t now_ns, granularity_ns;
    uint64_t spacing_ns, sampled_until_ns; /* the first is 0 for no samples */
    unsigned seed;
    size_t step_count;
    struct step {
        struct period period;
        uint32_t node;
    } steps[MOST_STEPS];
} run;

static int start_run(void **state)
{
    (void)state;
    run.now_ns = run.spacing_ns = run.sampled_until_ns = run.step_count = 0;
    run.granularity_ns = 500 * US;
    run.seed = 1;
    made_process(&run.profile, 1, 100)->start_unix_ns = 1;
    return 0;
}

static int end_run(void **state)
{
    (void)state;
    profile_free(&run.profile);
    return 0;
}

static uint64_t about(uint64_t ns)
{
    return ns / 2 + (uint64_t)rand_r(&run.seed) % ns;
}

static uint32_t scope(uint32_t parent, const char *name)
{
    uint32_t node = made_scope(&run.profile, parent, name, 0, 0);
    run.profile.nodes[node].category = made_text(&run.profile, name);
    return node;
}

static void add_wait(uint32_t node, profile_string name, uint64_t ns)
{
    for (size_t index = 0; index < run.profile.wait_count; index++) {
        if (run.profile.waits[index].node == node && run.profile.waits[index].name == name) {
            run.profile.waits[index].ns += ns;
            return;
        }
    }
    profile_add_wait(&run.profile, &(struct profile_wait){node, name, ns});
}

/* `node` is TOP for untraced time, and `call` is NULL for work. */
static void spend(uint32_t node, uint64_t ns, const char *call)
{
    struct profile *profile = &run.profile;
    profile_string wait = call ? made_text(profile, call) : 0;

    assert_true(run.step_count < MOST_STEPS);
    run.steps[run.step_count++] = (struct step){{run.now_ns, run.now_ns + ns}, node};
    run.now_ns += ns;
    profile->processes[0].duration_ns = profile->threads[0].lifetime_ns = run.now_ns;
    profile->threads[0].cpu_ns += call ? 0 : ns;
    for (uint64_t *at = &run.sampled_until_ns;
         run.spacing_ns && *at + run.spacing_ns / 2 < run.now_ns; *at += run.spacing_ns)
        if (node != TOP)
            profile_add_stretch(
                profile, &(struct profile_stretch){*at, *at + run.spacing_ns, run.spacing_ns,
                                                   call ? 0 : run.spacing_ns, 1, node, wait});
    if (node == TOP)
        return;
    profile->nodes[node].figures.self_ns += ns;
    profile->nodes[node].figures.cpu_ns += call ? 0 : ns;
    if (call)
        add_wait(node, wait, ns);
}

static void end_call(uint32_t node, uint64_t start_ns, uint64_t self_ns)
{
    struct profile_node *called = &run.profile.nodes[node];
    struct profile_event event = {start_ns,   run.now_ns,           {self_ns},
                                  .tid = 100, .site = called->site, .category = called->category};

    called->figures.calls++;
    if (run.now_ns - start_ns >= run.granularity_ns)
        profile_add_event(&run.profile, &event);
}

static void call(uint32_t node, uint64_t ns, const char *wait)
{
    spend(node, ns, wait);
    end_call(node, run.now_ns - ns, ns);
}

static uint64_t true_ns(uint32_t node, struct period period)
{
    uint64_t ns = 0;

    for (size_t index = 0; index < run.step_count; index++)
        if (run.steps[index].node == node)
            ns += period_length(period_overlap(run.steps[index].period, period));
    return ns;
}

struct cut {
    struct figures nodes[MOST_NODES], all;
    uint64_t named_wait_ns, lifetime_ns;
    enum blur_cause cause;
};

static struct cut cut_to(uint64_t from_ns, uint64_t until_ns)
{
    struct profile profile = {0};
    struct cut cut = {0};
    struct blur blur = {0};
    struct window window = {(int64_t)from_ns, (int64_t)until_ns, true, true};

    profile_copy(&profile, &run.profile, NULL);
    struct axis axis = axis_of_profile(&profile, &window);
    struct time_map map = time_map_of(&profile, &axis);
    window_cut(&profile, &map);
    blur_add_window(&blur, &map, NULL);
    cut.cause = blur_cause(&blur);
    for (size_t node = 0; node < profile.node_count; node++) {
        figures_add(&cut.all, &profile.nodes[node].figures);
        cut.nodes[node] = profile.nodes[node].figures;
    }
    for (size_t index = 0; index < profile.wait_count; index++)
        cut.named_wait_ns += profile.waits[index].ns;
    for (size_t index = 0; index < profile.thread_count; index++)
        cut.lifetime_ns += profile.threads[index].lifetime_ns;
    time_map_free(&map);
    profile_free(&profile);
    return cut;
}

#define assert_near(value, expected, margin)                                                       \
    assert_in_range(value, subtract_known(expected, margin), (expected) + (margin))

static void the_timeline_gives_exact_times_and_calls(void **state)
{
    (void)state;
    uint32_t outer = scope(TOP, "outer"), inner = scope(outer, "inner"), top = scope(TOP, "inner");

    for (int round = 0; round < 10; round++) {
        uint64_t start = run.now_ns;
        spend(outer, 3 * MS, NULL);
        call(inner, 4 * MS, NULL);
        spend(outer, MS, NULL);
        end_call(outer, start, 4 * MS);
        call(top, MS, NULL);
        spend(TOP, MS, NULL);
    }
    struct period period = {12 * MS + 7, 45 * MS};
    struct cut cut = cut_to(period.start_ns, period.end_ns);

    for (uint32_t node = outer; node <= top; node++)
        assert_int_equal(cut.nodes[node].self_ns, true_ns(node, period));
    assert_int_equal(cut.nodes[outer].calls, 3);
    assert_int_equal(cut.nodes[inner].calls, 4);
    assert_int_equal(cut.lifetime_ns, period_length(period));
    assert_false(cut.all.estimated);
    assert_int_equal(cut.cause, BLUR_NONE);
}

/* Two phases of about 100 ms, each with a callee of its own. Returns when the first one ended. */
static uint64_t run_phases(uint32_t *first_callee, uint32_t *second_callee)
{
    uint32_t root = scope(TOP, "main");
    uint64_t start = 0;

    for (int phase = 0; phase < 2; phase++) {
        uint32_t node = scope(root, phase ? "solve" : "load");
        uint32_t callee = *(phase ? second_callee : first_callee) = scope(node, "helper");

        start = run.now_ns;
        for (int step = 0; step < 1000; step++) {
            spend(node, 20 * US, NULL);
            call(callee, about(80 * US), NULL);
        }
        end_call(node, start, 20 * MS);
    }
    end_call(root, 0, 0);
    return start;
}

static void short_calls_stay_inside_their_long_caller(void **state)
{
    (void)state;
    uint32_t first, second;
    uint64_t middle = run_phases(&first, &second);
    struct cut cut = cut_to(0, middle);

    assert_int_equal(cut.nodes[first].self_ns, true_ns(first, (struct period){0, middle}));
    assert_int_equal(cut.nodes[first].calls, 1000);
    assert_int_equal(cut.nodes[second].self_ns, 0);
    assert_int_equal(cut.nodes[second].calls, 0);
    assert_int_equal(cut.cause, BLUR_NONE);

    cut = cut_to(10 * MS, 40 * MS);
    assert_near(cut.nodes[first].self_ns, 24 * MS, MS);
    assert_int_equal(cut.nodes[first].calls, PROFILE_UNKNOWN);
    assert_true(cut.nodes[first].estimated && cut.nodes[first - 1].estimated);
    assert_int_equal(cut.cause, BLUR_SHORT_CALLS);
}

static void samples_place_short_calls(void **state)
{
    (void)state;
    uint32_t first, second;

    run.spacing_ns = MS;
    run_phases(&first, &second);
    struct period period = {10 * MS, 90 * MS};
    struct cut cut = cut_to(period.start_ns, period.end_ns);
    uint64_t margin = figures_margin(&cut.nodes[first], TIME_WALL);

    assert_in_range(margin, 4 * MS, 10 * MS); /* 80 samples, of which 80% hit */
    assert_near(cut.nodes[first].self_ns, true_ns(first, period), margin);
    assert_int_equal(cut.nodes[second].self_ns, 0);
    assert_int_equal(cut.cause, BLUR_NONE);
    assert_int_equal(cut_to(50 * MS, 50 * MS + 300 * US).cause, BLUR_SAMPLES);
}

static void functions_that_no_sample_caught_stay_in_their_phase(void **state)
{
    (void)state;
    uint32_t root = scope(TOP, "main"), serve = scope(root, "serve");

    run.spacing_ns = 8 * MS;
    for (int index = 0; index < 500; index++)
        call(scope(root, (char[]){(char)('a' + index % 25), (char)('a' + index / 25), 0}),
             about(300 * US), NULL);
    uint64_t started = run.now_ns;
    for (int index = 0; index < 10000; index++)
        call(serve, 200 * US, NULL);

    struct cut cut = cut_to(0, started);
    assert_near(cut.all.self_ns - cut.nodes[serve].self_ns, started, 8 * MS);
    assert_near(cut.all.self_ns, started, 8 * MS);
}

static void working_and_waiting_are_each_where_they_were(void **state)
{
    (void)state;
    uint32_t node = scope(TOP, "serve");

    run.spacing_ns = MS;
    spend(node, 100 * MS, NULL);
    spend(node, 100 * MS, "read");
    spend(node, 100 * MS, "futex");
    end_call(node, 0, 300 * MS);
    struct cut cut = cut_to(60 * MS, 150 * MS);

    assert_int_equal(cut.all.self_ns, 90 * MS);
    assert_int_equal(cut.all.cpu_ns, 40 * MS);
    assert_int_equal(cut.named_wait_ns, 50 * MS);
    assert_int_equal(cut_to(0, 100 * MS).named_wait_ns, 0);
}

static void a_window_inside_an_old_interval_says_so(void **state)
{
    (void)state;
    uint32_t nodes[] = {scope(TOP, "a"), scope(TOP, "b")};

    for (uint64_t second = 0; second < 10; second++) {
        for (int index = 0; index < 2; index++) {
            spend(nodes[index], 500 * MS, NULL);
            profile_add_stretch(&run.profile, &(struct profile_stretch){
                                                  second * 1000 * MS, (second + 1) * 1000 * MS,
                                                  500 * MS, 500 * MS, 60, nodes[index], 0});
        }
    }
    assert_int_equal(cut_to(2100 * MS, 2300 * MS).cause, BLUR_SAMPLES);
    assert_int_equal(cut_to(2000 * MS, 3000 * MS).cause, BLUR_NONE);
    assert_int_equal(cut_to(1500 * MS, 8500 * MS).cause, BLUR_NONE);
}

/* Ten seconds of idling and serving, of which only the sums were kept, have two slow requests in
 * them. Samples saw one, whose two functions took turns; the timeline has the other. */
static void old_samples_keep_out_of_time_that_is_taken(void **state)
{
    (void)state;
    uint32_t idle = scope(TOP, "idle"), serve = scope(TOP, "serve"), exact = scope(TOP, "exact");
    uint32_t sort = scope(TOP, "sort"), copy = scope(TOP, "copy");
    struct period sampled = {2000 * MS, 2400 * MS}, timed = {7000 * MS, 7500 * MS};

    while (run.now_ns < 10000 * MS) {
        bool is_slow = run.now_ns >= sampled.start_ns && run.now_ns < sampled.end_ns;

        if (run.now_ns == timed.start_ns)
            call(exact, period_length(timed), NULL);
        call(is_slow ? sort : idle, 300 * US, NULL);
        call(is_slow ? copy : serve, 200 * US, NULL);
    }
    for (uint32_t node = idle; node <= copy; node++) {
        struct period period = node < exact ? (struct period){0, run.now_ns} : sampled;
        uint64_t ns = true_ns(node, period);

        if (node != exact)
            profile_add_stretch(&run.profile,
                                &(struct profile_stretch){period.start_ns, period.end_ns, ns, ns,
                                                          (uint32_t)(ns / MS), node, 0});
    }

    struct period windows[] = {sampled, timed, {0, 5000 * MS}};
    for (size_t at = 0; at < ARRAY_COUNT(windows); at++) {
        struct cut cut = cut_to(windows[at].start_ns, windows[at].end_ns);

        for (uint32_t node = idle; node <= copy; node++)
            assert_near(cut.nodes[node].self_ns, true_ns(node, windows[at]),
                        period_length(windows[at]) / 25);
    }
    assert_int_equal(cut_to(sampled.start_ns, sampled.end_ns).cause, BLUR_NONE);
    assert_int_equal(cut_to(3000 * MS, 3400 * MS).cause, BLUR_SAMPLES);
}

static void a_long_call_has_no_untraced_time_in_it(void **state)
{
    (void)state;
    uint32_t serve = scope(TOP, "serve"), sort = made_sampled(&run.profile, serve, "sort", 0);

    run.profile.nodes[sort].figures.estimated = run.profile.nodes[serve].figures.estimated = true;
    spend(TOP, 1000 * MS, NULL);
    spend(sort, 400 * MS, NULL);
    end_call(serve, 1000 * MS, 400 * MS);
    spend(TOP, 1000 * MS, NULL);
    for (uint64_t at = 1000 * MS; at < 1400 * MS; at += 10 * MS) /* They miss half of it. */
        profile_add_stretch(&run.profile,
                            &(struct profile_stretch){at, at + 5 * MS, 5 * MS, 5 * MS, 5, sort, 0});
    profile_add_stretch(&run.profile, /* This one is misplaced. */
                        &(struct profile_stretch){0, 5 * MS, 5 * MS, 5 * MS, 5, sort, 0});

    struct cut cut = cut_to(1000 * MS, 1400 * MS);
    assert_near(cut.nodes[sort].self_ns, 400 * MS, 10 * MS);
    assert_int_equal(cut.lifetime_ns, cut.nodes[sort].self_ns);
}

static void samples_with_no_times_say_so(void **state)
{
    (void)state;
    uint32_t node = made_sampled(&run.profile, TOP, "lex", 0);

    run.profile.nodes[node].figures.estimated = true;
    spend(node, 100 * MS, NULL);
    struct cut cut = cut_to(0, 25 * MS);
    assert_int_equal(cut.all.self_ns, 25 * MS);
    assert_int_equal(cut.cause, BLUR_NO_TIMES);
}

static void run_at_random(uint32_t node, int depth)
{
    static const char *const waits[] = {NULL, NULL, "read", "futex"};
    uint64_t start = run.now_ns, self_ns = 0;

    for (int step = rand_r(&run.seed) % 6; step >= 0; step--) {
        uint64_t ns = about(rand_r(&run.seed) % 8 ? 100 * US : 3 * MS);
        spend(node, ns, waits[rand_r(&run.seed) % 4]);
        self_ns += ns;
        if (depth < 3 && step)
            run_at_random(2 * node + 1 + (uint32_t)rand_r(&run.seed) % 2, depth + 1);
    }
    end_call(node, start, self_ns);
}

static void add_share(void *sums, const struct time_share *share)
{
    struct cut *sum = (struct cut *)sums + share->interval;

    figures_add(&sum->nodes[share->node], &share->figures);
    for (size_t index = 0; index < share->wait_count; index++)
        sum->named_wait_ns += share->waits[index].ns;
}

static void assert_same_times(const struct figures *left, const struct figures *right)
{
    assert_int_equal(left->self_ns, right->self_ns);
    assert_int_equal(left->cpu_ns, right->cpu_ns);
    assert_int_equal(left->unsampled_ns, right->unsampled_ns);
}

static void assert_intervals_add_up(void)
{
    struct axis axis = axis_of_profile(&run.profile, &(struct window){0});
    struct time_map map = time_map_of(&run.profile, &axis);
    struct intervals intervals = intervals_of(axis_shown(&axis), 40);
    struct cut *shares = calloc(intervals.count, sizeof *shares), sum = {0};

    time_shares_visit(&map, &intervals, add_share, shares);
    for (size_t index = 0; index < intervals.count; index++) {
        struct period period = intervals_at(&intervals, index);
        struct cut cut = cut_to(period.start_ns, period.end_ns);

        for (size_t node = 0; node < run.profile.node_count; node++) {
            assert_same_times(&cut.nodes[node], &shares[index].nodes[node]);
            figures_add(&sum.nodes[node], &cut.nodes[node]);
        }
        assert_int_equal(cut.named_wait_ns, shares[index].named_wait_ns);
        assert_near(cut.lifetime_ns, period_length(period), intervals.step_ns / 4);
        sum.named_wait_ns += cut.named_wait_ns;
        sum.lifetime_ns += cut.lifetime_ns;
    }
    for (size_t node = 0; node < run.profile.node_count; node++) {
        assert_same_times(&sum.nodes[node], &run.profile.nodes[node].figures);
        sum.named_wait_ns -= figures_time(&sum.nodes[node], TIME_WAIT);
    }
    assert_int_equal(sum.named_wait_ns, 0);
    assert_int_equal(sum.lifetime_ns, run.now_ns);
    free(shares);
    time_map_free(&map);
}

static void intervals_are_windows_and_add_up_to_the_whole(void **state)
{
    for (unsigned seed = 1; seed <= 12; seed++) {
        struct input_error error;

        end_run(state);
        start_run(state);
        run.seed = seed;
        run.spacing_ns = seed % 3 * 700 * US;
        for (uint32_t node = 0; node < 15; node++)
            scope(node ? (node - 1) / 2 : TOP, (char[]){(char)('a' + node % 5), 0});
        while (run.now_ns < 1000 * MS) {
            run_at_random(0, 0);
            spend(TOP, about(5 * MS), NULL);
        }
        run.profile.nodes[3].figures.unsampled_ns = run.profile.nodes[3].figures.self_ns / 3;
        assert_true(profile_check(&run.profile, &error));
        assert_intervals_add_up();
    }
}

static void processes_share_one_axis(void **state)
{
    (void)state;
    struct process_extent processes[] = {{5000, 0, 4000}, {2000, 500, 1000}, {0, 0, 100}};
    struct axis axis = axis_of(processes, 2, &(struct window){-3000, -1000, true, true});

    assert_int_equal(axis.run.start_ns, 500);
    assert_int_equal(axis.run.end_ns, 7000);
    assert_int_equal(axis_shown(&axis).start_ns, 4000);
    assert_int_equal(axis_shown(&axis).end_ns, 6000);
    assert_int_equal(axis_offset(&axis, &(struct profile_process){.start_unix_ns = 5000}), 3000);

    axis = axis_of(processes, 3, &(struct window){.from_ns = INT64_MIN, .has_from = true});
    assert_int_equal(axis_shown(&axis).start_ns, 0);
    assert_int_equal(axis_shown(&axis).end_ns, 7000);
    assert_int_equal(axis_offset(&axis, &(struct profile_process){0}), 0);

    struct intervals intervals = intervals_of((struct period){100, 7000}, 20);
    assert_int_equal(intervals.step_ns, 500);
    assert_int_equal(intervals.count, 14);
    assert_int_equal(intervals_at(&intervals, 13).start_ns, 6600);
    assert_int_equal(intervals_at(&intervals, 13).end_ns, 7000);
}

static void a_slow_call_has_only_what_ran_under_it(void **state)
{
    (void)state;
    struct profile *profile = &run.profile;
    uint32_t idle = scope(TOP, "idle"), serve = scope(TOP, "serve");
    uint32_t sort = made_sampled(profile, serve, "sort", 0);

    profile->nodes[sort].category = made_text(profile, "sort");
    profile->nodes[sort].figures.estimated = profile->nodes[serve].figures.estimated = true;
    run.spacing_ns = 4 * MS;
    spend(idle, 101 * MS, "poll");
    spend(serve, 10 * MS, NULL);
    spend(sort, 40 * MS, NULL);
    spend(idle, 100 * MS, "poll");
    profile_add_latency(profile, &(struct profile_latency){.site = profile->nodes[serve].site});
    profile_add_slow_call(profile, &(struct profile_slow_call){0, 100, 0, 0, 101 * MS, 50 * MS});
    profile_add_slow_call(profile, &(struct profile_slow_call){0, 100, 0, 0, 20 * MS, 70});

    struct axis axis = axis_of_profile(profile, &(struct window){0});
    struct time_map map = time_map_of(profile, &axis);
    struct category_times times = slow_call_categories(profile, &map, 0);
    assert_int_equal(times.count, 2);
    assert_string_equal(profile_text(profile, times.items[0].category), "sort");
    assert_near(times.items[0].ns, 40 * MS, 4 * MS);
    assert_int_equal(times.items[0].ns + times.items[1].ns, 50 * MS);
    free(times.items);

    times = slow_call_categories(profile, &map, 1);
    assert_int_equal(times.count, 1);
    assert_string_equal(profile_text(profile, times.items[0].category), "serve");
    assert_int_equal(times.items[0].ns, 70);
    free(times.items);
    time_map_free(&map);
}

#define TEST(name) cmocka_unit_test_setup_teardown(name, start_run, end_run)

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(the_timeline_gives_exact_times_and_calls),
        TEST(short_calls_stay_inside_their_long_caller),
        TEST(samples_place_short_calls),
        TEST(functions_that_no_sample_caught_stay_in_their_phase),
        TEST(working_and_waiting_are_each_where_they_were),
        TEST(a_window_inside_an_old_interval_says_so),
        TEST(old_samples_keep_out_of_time_that_is_taken),
        TEST(a_long_call_has_no_untraced_time_in_it),
        TEST(samples_with_no_times_say_so),
        TEST(intervals_are_windows_and_add_up_to_the_whole),
        TEST(processes_share_one_axis),
        TEST(a_slow_call_has_only_what_ran_under_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
