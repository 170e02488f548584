#include "cli/input/files/trace_reader.h"
#include "common/base/memory.h"
#include "common/profile/schema.h"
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

/* With no table of events, the reader takes those that are for viewers. */
static struct profile read_as_viewer(const char *text)
{
    char *copy = strdup(text);
    strstr(copy, "\"events\"")[1] = '_';
    struct profile profile = read_back(copy);
    free(copy);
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

static void add_later_tables(struct profile *profile, uint32_t process, uint32_t node)
{
    profile_string text = made_text(profile, "futex");
    uint32_t site = profile->nodes[node].site;

    profile_add_wait(profile, &(struct profile_wait){node, text, 11});
    profile_add_stretch(profile, &(struct profile_stretch){500, 700, 20, 9, 2, node, text});
    profile_add_stretch(profile,
                        &(struct profile_stretch){100, 300, 10, PROFILE_UNKNOWN, 1, node, 0});
    profile_add_rule(profile, &(struct profile_rule){process, text, true});
    uint32_t latency =
        profile_add_latency(profile, &(struct profile_latency){process, site, 3, 4, 90});
    profile_add_bucket(profile, &(struct profile_bucket){latency, 17, 88, 96, 1});
    uint32_t call =
        profile_add_slow_call(profile, &(struct profile_slow_call){latency, 100, text, 1, 10, 90});
    profile_add_slow_part(profile, &(struct profile_slow_part){call, text, 60});
}

static void add_full_process(struct profile *profile, const struct profile_site *site, int32_t rank)
{
    uint32_t process = (uint32_t)profile->process_count;
    *made_process(profile, 0, 100) = (struct profile_process){
        .id = UINT64_MAX + rank,
        .name = site->name,
        .host = site->file,
        .pid = 100,
        .rank = rank,
        .start_unix_ns = 1798214400123456789,
        .duration_ns = 900,
        .granularity_ns = 500,
        .scope_cost_ps = 22,
        .lost = {1, 2, 3, 4, 5, 6, 8},
        .has_latencies = true,
        .was_paused = true,
        .ran_sampled_code = true,
        .overlaps = 7,
        .blind_spots = PROFILE_BLIND_STARVED,
        .source = rank ? PROFILE_FROM_PLUGIN : PROFILE_FROM_PERF,
        .complete = rank == 0,
    };
    profile->threads[process].cpu_ns = rank ? PROFILE_UNKNOWN : 77;
    profile->threads[process].start_ns = 5;
    profile->threads[process].end_ns = 800;

    uint32_t scope = made_scope(profile, TOP, "parse", 100, 3);
    uint32_t detail = made_node(profile, PROFILE_DETAIL, scope, "a.c", 20, 1);
    uint32_t leaf = made_sampled(profile, detail, "lex", 30);
    profile->nodes[leaf].category = site->category;
    profile->nodes[leaf].caller = site->file;
    profile->nodes[leaf].figures =
        (struct figures){30, 12, 3, PROFILE_UNKNOWN, {8, 9, PROFILE_UNKNOWN}, true};
    if (profile->processes[process].source == PROFILE_FROM_PERF)
        profile->nodes[scope].figures.calls = profile->nodes[detail].figures.calls =
            PROFILE_UNKNOWN;
    uint32_t span = made_site(profile, "request", PROFILE_SITE_SPAN);
    profile_add_span(profile, &(struct profile_span){process, span, 4, 5000});
    add_later_tables(profile, process, leaf);

    struct profile_event *event = made_event(profile, "parse", 10, 160);
    *event = (struct profile_event){
        10, 160, {70}, 8, process, 100, event->site, site->category, site->file, 101, true};
}

/* No field is left at zero throughout. */
static struct profile full_profile(void)
{
    struct profile profile = {0};
    struct profile_site site = {.line = 40, .kind = PROFILE_SITE_BLOCK, .is_library = 1};

    site.name = made_text(&profile, "operator\"\"_kg \\ \x01\n\xff \xe2\x82\xac");
    site.symbol = made_text(&profile, "_Zli3_kge");
    site.file = made_text(&profile, "src/units.cc");
    site.category = made_text(&profile, "units");
    site.folder = made_text(&profile, "src");
    profile_add_site(&profile, &site);
    add_full_process(&profile, &site, -1);
    add_full_process(&profile, &site, 0);
    return profile;
}

static void assert_same_table(const struct profile *left, const struct profile *right,
                              enum profile_table id)
{
    const struct schema_table *table = &profile_schema[id];
    size_t count, right_count;
    const char *rows = profile_rows(left, id, &count),
               *right_rows = profile_rows(right, id, &right_count);

    assert_int_equal(count, right_count);
    for (size_t index = 0; index < table->column_count; index++) {
        const struct schema_column *column = &table->columns[index];
        uint64_t any = 0;
        for (size_t at = 0; at < count * table->row_size; at += table->row_size) {
            assert_int_equal(column_get(column, rows + at), column_get(column, right_rows + at));
            any |= column_get(column, rows + at);
        }
        if (!any)
            fail_msg("column %zu of %s is never tried", index, table->name);
    }
}

/* A field with no column leaves a gap, which padding alone cannot. */
static void every_field_has_a_column(void **state)
{
    (void)state;
    static const size_t padding[PROFILE_TABLE_COUNT] = {
        [PROFILE_TABLE(processes)] = 4, /* with `running` */
        [PROFILE_TABLE(threads)] = 4,   [PROFILE_TABLE(nodes)] = 11, [PROFILE_TABLE(stretches)] = 4,
        [PROFILE_TABLE(rules)] = 3,     [PROFILE_TABLE(events)] = 7,
    };
    for (enum profile_table id = 0; id < PROFILE_TABLE_COUNT; id++) {
        size_t covered = padding[id];
        for (size_t index = 0; index < profile_schema[id].column_count; index++)
            covered += profile_schema[id].columns[index].size;
        assert_int_equal(covered, profile_schema[id].row_size);
    }
}

static void format_1_knows_no_cpu_time_and_no_margins(void **state)
{
    (void)state;
    struct profile profile = read_back(
        "{\"ttrace\":{\"format\":1,\"processes\":[[1,0,0,1,null,1,9,0,0,1,0,0,0,0,0,0,0]],"
        "\"sites\":[[0,0,0,0,0,0]],\"threads\":[[0,1,0,1,9]],\"spans\":[],\"strings\":[\"\"],"
        "\"nodes\":[[0,null,0,4,1,0,0,0,0,0],[0,null,0,5,null,0,0,0,2,1]]}}");

    assert_int_equal(profile.threads[0].cpu_ns, PROFILE_UNKNOWN);
    assert_int_equal(profile.nodes[0].figures.cpu_ns, PROFILE_UNKNOWN);
    assert_int_equal(figures_margin(&profile.nodes[0].figures, TIME_WALL), 0);
    assert_int_equal(figures_margin(&profile.nodes[1].figures, TIME_WALL), PROFILE_UNKNOWN);
    profile_free(&profile);
}

static void a_trace_gives_the_same_profile_back(void **state)
{
    (void)state;
    struct profile profile = full_profile(), back = read_back(written(&profile));

    assert_int_equal(profile_string_count(&back), profile_string_count(&profile));
    for (profile_string string = 0; string < profile_string_count(&profile); string++)
        assert_string_equal(profile_text(&back, string), profile_text(&profile, string));
    for (enum profile_table table = 0; table < PROFILE_TABLE_COUNT; table++)
        assert_same_table(&profile, &back, table);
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
    struct profile back = read_as_viewer(written(&profile));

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

    const char *text = written(&profile);
    assert_holds(text, "\"tid\":201,\"ts\":0,\"dur\":6900,\"name\":\"Self (none)\"}");
    assert_holds(text, "\"tid\":201,\"ts\":6900,\"dur\":100,\"name\":\"Self memory\"}");
    assert_holds(text, "\"tid\":202,\"ts\":0,\"dur\":6600,\"name\":\"Total parse\","
                       "\"args\":{\"count\":4,\"avg ms\":1.65}}");
    assert_holds(text, "\"tid\":203,\"ts\":0,\"dur\":5500,\"name\":\"Total emit\","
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
        cmocka_unit_test(every_field_has_a_column),
        cmocka_unit_test(format_1_knows_no_cpu_time_and_no_margins),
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
