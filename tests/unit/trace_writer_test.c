#include "cli/input/trace_reader.h"
#include "common/base/memory.h"
#include "common/trace/trace_writer.h"
#include "made_profile.h"

#include <errno.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include <cmocka.h>

#define US UINT64_C(1000)

static long allocations_left = -1; /* the one after these fails */
static size_t bytes_held;

void *memory_resize(void *block, size_t old_size, size_t new_size)
{
    if (new_size && allocations_left-- == 0)
        return NULL;

    void *resized = new_size ? calloc(1, new_size) : NULL;
    if (resized && block)
        memcpy(resized, block, old_size < new_size ? old_size : new_size);
    free(block);
    bytes_held += new_size - old_size;
    return resized;
}

static int to_stream(void *stream, const char *bytes, size_t length)
{
    return fwrite(bytes, 1, length, stream) == length ? 0 : EIO;
}

/* Valid until the next call. */
static const char *written(struct profile *profile)
{
    static char *text;
    size_t size;

    free(text);
    FILE *stream = open_memstream(&text, &size);
    assert_int_equal(trace_write(profile, to_stream, stream), 0);
    fclose(stream);
    return text;
}

static struct profile read_back(const char *text)
{
    struct profile profile = {0};
    struct input_error error;
    int file = memfd_create("trace", 0);

    assert_int_equal(pwrite(file, text, strlen(text), 0), strlen(text));
    if (!trace_read(file, "trace", READ_TIMELINE, &profile, &error))
        fail_msg("%s", error.cause);
    return profile;
}

static void assert_holds(const char *text, const char *part)
{
    if (!strstr(text, part))
        fail_msg("%s\nis not in\n%s", part, text);
}

static size_t occurrences(const char *text, const char *part)
{
    size_t count = 0;
    for (; (text = strstr(text, part)); text++)
        count++;
    return count;
}

/* No field is left at zero throughout. */
static struct profile full_profile(void)
{
    struct profile profile = {0};
    struct profile_site site = {.line = 40, .kind = PROFILE_SITE_BLOCK};

    site.name = made_text(&profile, "operator\"\"_kg \\ \x01\n\xff \xe2\x82\xac");
    site.symbol = made_text(&profile, "_Zli3_kge");
    site.file = made_text(&profile, "src/units.cc");
    site.category = made_text(&profile, "units");
    profile_add_site(&profile, &site);
    for (int32_t rank = -1; rank <= 0; rank++) {
        *made_process(&profile, 0, 100) = (struct profile_process){UINT64_MAX + rank,
                                                                   site.name,
                                                                   site.file,
                                                                   100,
                                                                   rank,
                                                                   1798214400123456789,
                                                                   900,
                                                                   500,
                                                                   22,
                                                                   {1, 2, 3, 4, 5, 6},
                                                                   7,
                                                                   0,
                                                                   0,
                                                                   rank == 0,
                                                                   false};
        uint32_t scope = made_scope(&profile, TOP, "parse", 100, 3);
        uint32_t detail = made_node(&profile, PROFILE_DETAIL, scope, "a.c", 20, 1);
        uint32_t leaf = made_sampled(&profile, detail, "lex", 30);
        profile.nodes[leaf].category = site.category;
        profile.nodes[leaf].caller = site.file;
        profile.nodes[leaf].figures.estimated = true;
        uint32_t span = made_site(&profile, "request", PROFILE_SITE_SPAN);
        profile_add_span(&profile, &(struct profile_span){(uint32_t)rank + 1, span, 4, 5000});
        made_event(&profile, "parse", 10, 160)->detail = site.file;
    }
    return profile;
}

static void a_trace_gives_the_same_profile_back(void **state)
{
    (void)state;
    struct profile profile = full_profile(), back = read_back(written(&profile));

    assert_int_equal(profile_string_count(&back), profile_string_count(&profile));
    for (profile_string string = 0; string < profile_string_count(&profile); string++)
        assert_string_equal(profile_text(&back, string), profile_text(&profile, string));
    assert_int_equal(back.site_count, profile.site_count);
    assert_memory_equal(back.sites, profile.sites, back.site_count * sizeof *back.sites);
    assert_int_equal(back.span_count, 2);
    assert_memory_equal(back.spans, profile.spans, 2 * sizeof *back.spans);

    /* Up to the padding at their ends. */
    assert_int_equal(back.process_count, 2);
    for (size_t at = 0; at < 2; at++) {
        assert_memory_equal(&back.processes[at], &profile.processes[at],
                            offsetof(struct profile_process, running) + 1);
        assert_memory_equal(&back.threads[at], &profile.threads[at],
                            offsetof(struct profile_thread, name) + sizeof(profile_string));
        assert_int_equal(back.threads[at].count, 1);
        assert_int_equal(back.threads[at].lifetime_ns, 150);
        assert_memory_equal(&back.events[at], &profile.events[at],
                            offsetof(struct profile_event, detail) + sizeof(profile_string));
    }
    assert_int_equal(back.node_count, 6);
    for (size_t at = 0; at < 6; at++)
        assert_memory_equal(&back.nodes[at], &profile.nodes[at],
                            offsetof(struct profile_node, figures.estimated) + 1);
    profile_free(&back);
    profile_free(&profile);
}

static void events_are_written_parent_first_and_once(void **state)
{
    (void)state;
    struct profile profile = {0};

    made_process(&profile, 1, 100);
    struct profile_event *child = made_event(&profile, "child", 1500, 2501);
    child->self_ns = 1001;
    child->category = made_text(&profile, "io");
    child->detail = made_text(&profile, "\"a\"\t");
    profile_add_event(&profile, child);
    made_event(&profile, "parent", 1500, 9500);
    assert_holds(
        written(&profile),
        "\"traceEvents\":[\n"
        "{\"ph\":\"M\",\"pid\":100,\"tid\":100,\"name\":\"process_name\",\"args\":{\"name\":"
        "\"app\"}},\n"
        "{\"ph\":\"M\",\"pid\":100,\"tid\":100,\"name\":\"thread_name\",\"args\":{\"name\":"
        "\"main\"}},\n"
        "{\"ph\":\"X\",\"pid\":100,\"tid\":100,\"ts\":1.5,\"dur\":8,\"name\":\"parent\","
        "\"cat\":\"(none)\",\"args\":{\"self_us\":0}},\n"
        "{\"ph\":\"X\",\"pid\":100,\"tid\":100,\"ts\":1.5,\"dur\":1.001,\"name\":\"child\","
        "\"cat\":\"io\",\"args\":{\"self_us\":1.001,\"detail\":\"\\\"a\\\"\\u0009\"}}]}\n");
    profile_free(&profile);
}

/* As Perfetto reads it. */
static uint64_t viewers_end(const struct profile_event *event)
{
    return event->start_ns + (uint64_t)((double)(event->end_ns - event->start_ns) / 1000 * 1000);
}

static void random_events_come_out_nested(void **state)
{
    (void)state;
    struct profile profile = {0};
    unsigned seed = 1;

    made_process(&profile, 1, 100);
    for (uint64_t count = 0; count < 2000; count++) {
        uint64_t start = count * 7919 % 2000 * 500;
        made_event(&profile, "f", start, start + (uint64_t)rand_r(&seed) % 20000);
    }
    struct profile back = read_back(written(&profile));

    assert_int_equal(back.event_count, 2000);
    for (const struct profile_event *event = back.events; event < back.events + 2000; event++) {
        for (const struct profile_event *before = back.events; before < event; before++) {
            assert_true(before->start_ns < event->start_ns);
            assert_true(before->end_ns <= event->start_ns || event->end_ns <= viewers_end(before));
        }
    }
    profile_free(&back);
    profile_free(&profile);
}

static void the_timeline_is_no_deeper_than_viewers_take(void **state)
{
    (void)state;
    struct profile profile = {0};

    made_process(&profile, 1, 100);
    for (uint64_t depth = 0; depth < 1000; depth++)
        made_event(&profile, "deep", depth * US, (2000 - depth) * US);
    made_event(&profile, "next", 3000 * US, 3001 * US);
    const char *text = written(&profile);
    assert_int_equal(occurrences(text, "\"name\":\"deep\""), 255);
    assert_int_equal(occurrences(text, "\"name\":\"next\""), 1);
    profile_free(&profile);
}

static void spans_do_not_nest_with_scopes(void **state)
{
    (void)state;
    struct profile profile = {0};

    made_process(&profile, 1, 100);
    uint32_t site = made_site(&profile, "request", PROFILE_SITE_SPAN);
    made_event(&profile, "accept", 0, 2 * US);
    made_event(&profile, "", US, 9 * US)->site = site;
    profile_add_span(&profile, &(struct profile_span){0, site, 1, 8 * US});
    profile_add_span(&profile, &(struct profile_span){0, site, 1, 4 * US});

    const char *text = written(&profile);
    assert_holds(text, "\"b\",\"pid\":100,\"tid\":100,\"ts\":1,\"name\":\"request\"");
    assert_holds(text, "\"e\",\"pid\":100,\"tid\":100,\"ts\":9,\"name\":\"request\"");
    assert_holds(text, "\"dur\":12,\"name\":\"Total request\",\"args\":{\"count\":2,");
    assert_null(strstr(text, "Self"));
    profile_free(&profile);
}

static void totals_count_recursion_once_and_self_slices_lie_end_to_end(void **state)
{
    (void)state;
    struct profile profile = {0};

    made_process(&profile, 1, 100);
    uint32_t outer = made_scope(&profile, TOP, "parse", 1000 * US, 1);
    uint32_t emit = made_scope(&profile, outer, "emit", 2000 * US, 4);
    made_scope(&profile, emit, "parse", 3000 * US, 2);
    made_node(&profile, PROFILE_DETAIL, outer, "a.c", 500 * US, 1);
    uint32_t leaf = made_sampled(&profile, emit, "alloc", 100 * US);
    profile.nodes[leaf].category = made_text(&profile, "memory");
    made_thread(&profile, 200, "worker");
    made_scope(&profile, TOP, "emit", 400 * US, 1);

    assert_holds(
        written(&profile),
        "\"tid\":201,\"ts\":0,\"dur\":6900,\"name\":\"Self (none)\"},\n"
        "{\"ph\":\"X\",\"pid\":100,\"tid\":201,\"ts\":6900,\"dur\":100,\"name\":\"Self memory\"},\n"
        "{\"ph\":\"X\",\"pid\":100,\"tid\":202,\"ts\":0,\"dur\":6600,\"name\":\"Total parse\","
        "\"args\":{\"count\":4,\"avg ms\":1.65}},\n"
        "{\"ph\":\"X\",\"pid\":100,\"tid\":203,\"ts\":0,\"dur\":5500,\"name\":\"Total emit\","
        "\"args\":{\"count\":5,\"avg ms\":1.1}}]}");
    profile_free(&profile);
}

static void only_the_longest_hundred_totals_are_written(void **state)
{
    (void)state;
    struct profile profile = {0};
    char name[16];

    made_process(&profile, 1, 100);
    for (unsigned number = 1; number <= 150; number++) {
        snprintf(name, sizeof name, "f%u.", number);
        made_scope(&profile, TOP, name, number, 1);
    }
    const char *text = written(&profile);
    assert_int_equal(occurrences(text, "Total "), 100);
    assert_holds(text, "Total f51.");
    profile_free(&profile);
}

static void processes_are_aligned_and_kept_apart(void **state)
{
    (void)state;
    struct profile profile = {0};

    made_process(&profile, 1, 100)->start_unix_ns = 5000 * US;
    made_event(&profile, "late", US, 2 * US);
    made_process(&profile, 2, 100)->start_unix_ns = 2000 * US;
    made_event(&profile, "early", US, 2 * US);

    const char *text = written(&profile);
    assert_holds(text, "\"pid\":100,\"tid\":100,\"ts\":3001,\"dur\":1,\"name\":\"late\"");
    assert_holds(text, "\"pid\":101,\"tid\":100,\"ts\":1,\"dur\":1,\"name\":\"early\"");
    assert_holds(text, "{\"name\":\"app (100)\"}");
    profile_free(&profile);
}

static int full_disk(void *calls, const char *bytes, size_t length)
{
    (void)bytes, (void)length;
    return ++*(int *)calls == 1 ? ENOSPC : 0;
}

static void the_sinks_first_error_ends_the_writing(void **state)
{
    (void)state;
    struct profile profile = full_profile();
    int calls = 0;

    for (uint64_t count = 0; count < 5000; count++)
        made_event(&profile, "f", count, count + 1);
    assert_int_equal(trace_write(&profile, full_disk, &calls), ENOSPC);
    assert_int_equal(calls, 1);
    profile_free(&profile);
}

static void any_allocation_may_fail(void **state)
{
    (void)state;
    struct profile full = full_profile();
    FILE *nowhere = fopen("/dev/null", "w");
    size_t held = bytes_held;
    long failures = 0;

    for (int error = ENOMEM; error; failures++) {
        allocations_left = failures;
        error = trace_write(&full, to_stream, nowhere);
        assert_int_equal(error, allocations_left < 0 ? ENOMEM : 0);
        assert_int_equal(bytes_held, held);
    }
    assert_true(failures > 5);

    failures = 0;
    for (bool failed = true; failed; failures++) {
        struct profile profile = {0};
        allocations_left = failures;
        made_site(&profile, "f", PROFILE_SITE_TIMED);
        profile_add_event(&profile, full.events);
        assert_int_equal(failed = profile.failed, allocations_left < 0);
        profile_free(&profile);
        assert_int_equal(bytes_held, held);
    }
    allocations_left = -1;
    fclose(nowhere);
    profile_free(&full);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_trace_gives_the_same_profile_back),
        cmocka_unit_test(events_are_written_parent_first_and_once),
        cmocka_unit_test(random_events_come_out_nested),
        cmocka_unit_test(the_timeline_is_no_deeper_than_viewers_take),
        cmocka_unit_test(spans_do_not_nest_with_scopes),
        cmocka_unit_test(totals_count_recursion_once_and_self_slices_lie_end_to_end),
        cmocka_unit_test(only_the_longest_hundred_totals_are_written),
        cmocka_unit_test(processes_are_aligned_and_kept_apart),
        cmocka_unit_test(the_sinks_first_error_ends_the_writing),
        cmocka_unit_test(any_allocation_may_fail),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
