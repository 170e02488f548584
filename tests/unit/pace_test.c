#include "runtime/sampling/pace.h"

#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

#define US 1000ULL
#define MS (1000 * US)
#define SECOND (1000 * MS)

struct machine {
    uint64_t round_ns, resting_ns; /* what a round costs, and how much more for resting threads */
    size_t working;
    bool intrudes;
};

/* The interval at some age, after enough rounds on this machine. */
static uint64_t interval_ns(struct pace *pace, struct machine machine, uint64_t age_ns)
{
    uint64_t clock_ns = pace->clock_ns;

    for (int round = 1; round <= 3000; round++) {
        clock_ns += machine.round_ns + machine.resting_ns;
        pace_note_round(pace, machine.working, machine.resting_ns, machine.intrudes);
        if (round % 3 == 0)
            pace_note_clock(pace, clock_ns);
    }
    return pace_interval_ns(pace, age_ns, machine.working);
}

static void assert_interval(struct machine machine, uint64_t age_ns, uint64_t expected_ns)
{
    assert_in_range(interval_ns(&(struct pace){0}, machine, age_ns), expected_ns / 20 * 19,
                    expected_ns / 20 * 21);
}

static void cheap_rounds_go_by_the_age(void **state)
{
    const struct machine fast = {10 * US, 0, 1, true};

    (void)state;
    assert_interval(fast, MS, 200 * US);
    assert_interval(fast, 2 * SECOND, MS);
    assert_interval(fast, 100 * SECOND, 8 * MS);
}

static void it_takes_a_sixteenth_of_a_processor_that_the_program_needs(void **state)
{
    (void)state;
    assert_interval((struct machine){60 * US, 0, 1, true}, MS, 960 * US);
    assert_interval((struct machine){60 * US, 0, 1, false}, MS, 200 * US);
}

static void it_takes_a_hundredth_for_each_working_thread_in_the_long_run(void **state)
{
    (void)state;
    assert_interval((struct machine){120 * US, 0, 1, false}, 100 * SECOND, 12 * MS);
    assert_interval((struct machine){240 * US, 0, 2, false}, 100 * SECOND, 12 * MS);
    assert_interval((struct machine){5 * MS, 0, 1, true}, MS, 16 * MS);
}

static void resting_threads_do_not_slow_it(void **state)
{
    (void)state;
    assert_interval((struct machine){10 * US, 500 * US, 1, true}, MS, 200 * US);
}

static void it_forgets_a_dear_time(void **state)
{
    struct pace pace = {0};

    (void)state;
    interval_ns(&pace, (struct machine){MS, 0, 1, true}, MS);
    assert_int_equal(interval_ns(&pace, (struct machine){60 * US, 0, 1, false}, MS), 200 * US);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(cheap_rounds_go_by_the_age),
        cmocka_unit_test(it_takes_a_sixteenth_of_a_processor_that_the_program_needs),
        cmocka_unit_test(it_takes_a_hundredth_for_each_working_thread_in_the_long_run),
        cmocka_unit_test(resting_threads_do_not_slow_it),
        cmocka_unit_test(it_forgets_a_dear_time),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
