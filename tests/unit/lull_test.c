#include "runtime/sampling/lull.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>

#include <cmocka.h>

enum { MS = 1000000, ROUND_NS = 5 * MS, CYCLE_NS = 300 * MS };

static struct process {
    struct lull lull;
    uint64_t now_ns, cpu_ns, cycle_ns;
    bool has_no_clock;
} process;

static int start(void **state)
{
    (void)state;
    process = (struct process){.now_ns = MS, .cpu_ns = MS, .cycle_ns = CYCLE_NS};
    return 0;
}

/* Lets time pass, in which each kind of thread uses some percent of a processor. */
static bool is_lull_after(int ms, uint64_t working, uint64_t resting)
{
    for (int round = 0; round < ms / (ROUND_NS / MS); round++) {
        process.now_ns += ROUND_NS;
        process.cpu_ns += (working + resting) * ROUND_NS / 100;
        lull_note_work(&process.lull, working * ROUND_NS / 100);
        if (lull_wants_look(&process.lull, process.now_ns, process.cycle_ns))
            lull_look(&process.lull, process.now_ns, process.has_no_clock ? 0 : process.cpu_ns);
    }
    return lull_lasts(&process.lull, process.cycle_ns);
}

static void it_begins_after_a_quiet_cycle_however_busy_the_others_are(void **state)
{
    (void)state;
    assert_false(is_lull_after(295, 800, 0));
    assert_true(is_lull_after(150, 800, 0));
}

static void work_of_a_resting_thread_ends_it_for_a_cycle(void **state)
{
    (void)state;
    assert_true(is_lull_after(60000, 100, 0));
    assert_false(is_lull_after(150, 100, 3));
    assert_false(is_lull_after(250, 100, 0));
    assert_true(is_lull_after(200, 100, 0));
}

static void few_threads_have_none(void **state)
{
    (void)state;
    assert_true(is_lull_after(1000, 100, 0));
    process.cycle_ns = CYCLE_NS / 10;
    assert_false(is_lull_after(1000, 100, 0));
}

static void there_is_none_without_the_clock(void **state)
{
    (void)state;
    process.has_no_clock = true;
    assert_false(is_lull_after(1000, 100, 0));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup(it_begins_after_a_quiet_cycle_however_busy_the_others_are, start),
        cmocka_unit_test_setup(work_of_a_resting_thread_ends_it_for_a_cycle, start),
        cmocka_unit_test_setup(few_threads_have_none, start),
        cmocka_unit_test_setup(there_is_none_without_the_clock, start),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
