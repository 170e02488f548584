#include "cli/input/perf/stolen_time.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdio.h>
#include <sys/mman.h>
#include <unistd.h>

#include <cmocka.h>

enum { MS = 1000000 };

struct run {
    bool exclude_kernel;
    int user_ms, system_ms;
    uint64_t worked, stolen;
};

/* Samples of 300 and 100 ms stand beside 50 ms that are no samples. Returns what the 400 become. */
static uint64_t sampled_ms_after(struct run run)
{
    struct sampled_thread threads[] = {{.tid = 7}, {.tid = 0}};
    struct stack_node nodes[] = {{.key.thread = 0}, {.key.thread = 1}};
    struct sampled_stretch stretches[] = {
        {.weight = 300ULL * MS}, {.weight = 100ULL * MS}, {.weight = 50ULL * MS, .node = 1}};
    struct samples samples = {.event =
                                  &(struct perf_event_attr){.exclude_kernel = run.exclude_kernel},
                              .threads = threads,
                              .nodes.records = (void *)nodes,
                              .stretches = {stretches, 3, 3},
                              .weight = 400ULL * MS};
    struct rusage usage = {.ru_utime.tv_usec = run.user_ms * 1000L,
                           .ru_stime.tv_usec = run.system_ms * 1000L};

    stolen_time_remove(&samples, &usage, (struct machine_times){900, 500},
                       (struct machine_times){900 + run.worked, 500 + run.stolen});
    assert_int_equal(stretches[0].weight, samples.weight / 4 * 3);
    assert_int_equal(stretches[1].weight, samples.weight / 4);
    assert_int_equal(stretches[2].weight, 50ULL * MS);
    return samples.weight / MS;
}

static void samples_shrink_to_the_accounts(void **state)
{
    (void)state;
    assert_int_equal(sampled_ms_after((struct run){false, 280, 20, 60, 40}), 300);
    assert_int_equal(sampled_ms_after((struct run){true, 280, 20, 60, 40}), 280);
}

static void they_never_grow(void **state)
{
    (void)state;
    assert_int_equal(sampled_ms_after((struct run){false, 500, 0, 60, 40}), 400);
}

static void a_child_that_the_accounts_lack_keeps_its_time(void **state)
{
    (void)state;
    assert_int_equal(sampled_ms_after((struct run){false, 10, 0, 100, 0}), 400);
    assert_int_equal(sampled_ms_after((struct run){false, 10, 0, 95, 5}), 380);
    assert_int_equal(sampled_ms_after((struct run){false, 10, 0, 0, 0}), 400);
}

static void the_kernels_columns_are_read(void **state)
{
    int file = memfd_create("stat", 0);
    char path[32];

    (void)state;
    dprintf(file, "cpu  1 2 4 8 16 32 64 128 256 512\ncpu0 1 1 1 1 1 1 1 1 1 1\n");
    snprintf(path, sizeof path, "/proc/self/fd/%d", file);
    assert_int_equal(stolen_time_read(path).worked, 1 + 2 + 4);
    assert_int_equal(stolen_time_read(path).stolen, 32 + 64 + 128);
    close(file);
    assert_int_equal(stolen_time_read(path).worked, 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(samples_shrink_to_the_accounts),
        cmocka_unit_test(they_never_grow),
        cmocka_unit_test(a_child_that_the_accounts_lack_keeps_its_time),
        cmocka_unit_test(the_kernels_columns_are_read),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
