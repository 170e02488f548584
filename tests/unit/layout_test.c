/* Objects and recordings outlive releases. A field may be added at the end of its structure, and
 * nothing else may change. */
#include "common/abi/abi.h"
#include "common/base/array.h"
#include "common/recording/recording.h"
#include "common/recording/recording_latency.h"
#include "common/recording/recording_reader.h"
#include "runtime/entry/election.h"

#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

struct field {
    const char *name;
    size_t offset, pinned;
};

#define AT(member, pinned) {#member, offsetof(pinned_type, member), pinned}

#define assert_layout(type, size, ...)                                                             \
    do {                                                                                           \
        typedef type pinned_type;                                                                  \
        assert_true(sizeof(type) >= (size));                                                       \
        check_fields(#type, (struct field[]){__VA_ARGS__, {0}});                                   \
    } while (0)

/* The constants that follow are `first`, and each next number. */
#define assert_numbered(first, ...)                                                                \
    do {                                                                                           \
        const int values[] = {__VA_ARGS__};                                                        \
        for (size_t at = 0; at < ARRAY_COUNT(values); at++)                                        \
            assert_int_equal(values[at], (first) + at);                                            \
    } while (0)

static void check_fields(const char *type, const struct field *field)
{
    for (; field->name; field++)
        if (field->offset != field->pinned)
            fail_msg("%s has %s at %zu, not %zu", type, field->name, field->offset, field->pinned);
}

static void abi_1_keeps_its_layout(void **state)
{
    (void)state;
    assert_layout(struct ttrace_span, 16, AT(opaque, 0));
    assert_layout(struct ttrace_api, 88, AT(size, 0), AT(site, 8), AT(dynamic_site, 16),
                  AT(wants_detail, 24), AT(detail, 32), AT(thread_name, 40), AT(span_begin, 48),
                  AT(span_end, 56), AT(pause, 64), AT(resume, 72), AT(write, 80));
    assert_layout(struct ttrace_module, 88, AT(word_offset, 0), AT(begin, 8), AT(end, 16),
                  AT(adopt, 24), AT(before, 32), AT(after, 40), AT(coroutine_enter, 48),
                  AT(coroutine_leave, 56), AT(api, 64), AT(enroll, 72), AT(searched, 80));
    assert_layout(struct ttrace_slot, 8, AT(site, 0), AT(category, 4));
    assert_layout(struct ttrace_unit, 56, AT(size, 0), AT(abi, 4), AT(module, 8), AT(slots, 16),
                  AT(sites, 24), AT(folder, 32), AT(rules, 40));
    assert_layout(struct ttrace_position, 16, AT(opaque, 0));
    assert_layout(struct ttrace_word, 16, AT(site, 0), AT(context, 4), AT(node, 8), AT(owner, 12));
    assert_layout(struct runtime, 24, AT(size, 0), AT(enroll, 8), AT(linked_module, 16));
}

static void abi_1_keeps_its_names_and_numbers(void **state)
{
    (void)state;
    assert_string_equal(TTRACE_MODULE_SYMBOL, "ttrace_module_1");
    assert_string_equal(TTRACE_WORD_SYMBOL, "ttrace_word_1");
    assert_string_equal(TTRACE_ENROLL_SYMBOL, "ttrace_enroll");
    assert_string_equal(TTRACE_SONAME, "libttrace.so.1");
    assert_int_equal(TTRACE_SITE_TIMED, 't');
    assert_int_equal(TTRACE_SITE_SAMPLED, 's');
    assert_int_equal(TTRACE_PARKED_X86_64, 32);
    assert_int_equal(TTRACE_PARKED_AARCH64, 8);
    assert_numbered(0, TTRACE_SITE_NEW_THREAD, TTRACE_SITE_IDLE);
    assert_numbered(1, TTRACE_CALL_SETJMP, TTRACE_CALL_JUMP, TTRACE_CALL_SWITCH, TTRACE_CALL_CLONE,
                    TTRACE_CALL_CATCH, TTRACE_CALL_IDENTITY, TTRACE_CALL_RENAME);
    assert_int_equal(ttrace_context_enter(0x00010002, 3), 0x00020003);
    assert_int_equal(ttrace_context_enter(0x00010002, 2), 0x00010002);
}

static void recordings_keep_their_layout(void **state)
{
    (void)state;
    assert_layout(struct recording_header, 584, AT(magic, 0), AT(format, 8), AT(header_size, 12),
                  AT(size, 16), AT(id, 24), AT(pid, 32), AT(rank, 36), AT(name, 40), AT(host, 104),
                  AT(clock, 168), AT(format_1_paused, 172), AT(tick_ns, 176), AT(clock_origin, 184),
                  AT(format_1_paused_at, 192), AT(start, 200), AT(start_unix_ns, 208),
                  AT(heartbeat, 216), AT(granularity_ns, 224), AT(scope_cost_ps, 232),
                  AT(lost, 240), AT(text_count, 304), AT(site_count, 308), AT(threads, 312),
                  AT(pauses, 316), AT(lowest_class, 320), AT(inboxes, 324), AT(classes, 328),
                  AT(record_sizes, 584), AT(identity.boot_id, 648), AT(identity.pid_namespace, 688),
                  AT(identity.start_time, 696), AT(inode, 704), AT(clock_state, 712),
                  AT(paused_before_start, 720), AT(finished, 728), AT(has_sampler, 732),
                  AT(has_sampled_sites, 736), AT(blind_spots, 740), AT(rules, 744), AT(folds, 748),
                  AT(outside_gap_count, 752), AT(outside_gaps, 760), AT(latencies, 1784));
    assert_layout(struct recording_text, 8, AT(index, 0), AT(length, 4), AT(bytes, 8));
    assert_layout(struct recording_site, 28, AT(index, 0), AT(kind, 4), AT(line, 8), AT(name, 12),
                  AT(symbol, 16), AT(file, 20), AT(category, 24), AT(folder, 28),
                  AT(is_library, 32));
    assert_layout(struct recording_node, 64, AT(ticks, 0), AT(calls, 8), AT(samples, 16),
                  AT(parent, 24), AT(site, 28), AT(category, 32), AT(caller, 36), AT(detail, 40),
                  AT(previous, 44), AT(index, 48), AT(kind, 52), AT(squares, 64));
    assert_layout(struct recording_frame, 64, AT(start, 0), AT(children, 8), AT(node, 16),
                  AT(self_node, 20), AT(below, 24), AT(calls, 60), AT(marks, 62), AT(since, 64),
                  AT(giver, 72));
    assert_layout(struct recording_thread, 176, AT(state, 0), AT(last, 8), AT(long_ends, 16),
                  AT(ended, 20), AT(sampled, 24), AT(tid, 28), AT(count, 32), AT(nodes, 40),
                  AT(previous, 44), AT(name, 48), AT(lost, 112), AT(start, 176), AT(changes, 184),
                  AT(history, 188), AT(visited_at, 192), AT(cpu, 200), AT(unseen, 208),
                  AT(unseen_cpu, 216), AT(waiting, 224), AT(team_wait, 232));
    assert_layout(struct recording_event, 32, AT(start, 0), AT(ticks, 8), AT(self, 16),
                  AT(site, 24), AT(tid, 28), AT(category, 32), AT(detail, 36),
                  AT(given_before, 44));
    assert_layout(struct recording_chunk, 1024, AT(previous, 0), AT(count, 4), AT(level, 6),
                  AT(records, 8));
    assert_layout(struct recording_pause, 24, AT(gap.at, 0), AT(gap.ticks, 8), AT(previous, 16));
    assert_layout(struct recording_stretch, 32, AT(start, 0), AT(end, 8), AT(ticks, 16),
                  AT(node, 24), AT(samples, 28));
    assert_layout(struct recording_rule, 12, AT(name, 0), AT(previous, 4), AT(matched, 8));
    assert_layout(struct recording_latency, 80, AT(min, 0), AT(max, 8), AT(site, 24),
                  AT(previous, 28), AT(histograms, 32), AT(slow_calls, 36));
    assert_layout(struct recording_histogram, 120, AT(latency, 0), AT(previous, 4), AT(groups, 8),
                  AT(quick, 112));
    assert_layout(struct recording_slow_call, 216, AT(ticks, 0), AT(start, 8), AT(tid, 16),
                  AT(detail, 20), AT(own_detail, 24), AT(own_detail_length, 28),
                  AT(thread_name, 32), AT(part_ticks, 96), AT(part_categories, 176));
}

static void recordings_keep_their_numbers(void **state)
{
    (void)state;
    assert_memory_equal(RECORDING_MAGIC, "ttrace\0R", 8);
    assert_int_equal(RECORDING_UNIT, 8);
    assert_numbered(0, RECORDING_COUNTER, RECORDING_MONOTONIC);
    assert_numbered(0, RECORDING_ROOT, RECORDING_SCOPE, RECORDING_DETAIL, RECORDING_SAMPLED,
                    RECORDING_SPAN, RECORDING_WAIT);
    assert_numbered(0, RECORDING_KIND(site), RECORDING_KIND(node), RECORDING_KIND(frame),
                    RECORDING_KIND(thread), RECORDING_KIND(event), RECORDING_KIND(pause),
                    RECORDING_KIND(stretch), RECORDING_KIND(rule), RECORDING_KIND(latency),
                    RECORDING_KIND(histogram), RECORDING_KIND(slow_call));
    assert_numbered(0, RECORDING_EVENT_CALL, RECORDING_EVENT_PART, RECORDING_EVENT_COUNTER,
                    RECORDING_EVENT_MARK);
    assert_int_equal(FRAME_WAITS_FOR_TEAM, 1);
    assert_numbered(0, PROFILE_SITE_TIMED, PROFILE_SITE_SAMPLED, PROFILE_SITE_BLOCK,
                    PROFILE_SITE_SPAN, PROFILE_SITE_COUNTER, PROFILE_SITE_MARK);
    assert_numbered(0, PROFILE_LOST_SCOPES, PROFILE_LOST_PATHS, PROFILE_LOST_TIMELINE,
                    PROFILE_LOST_NAMES, PROFILE_LOST_DETAILS, PROFILE_LOST_SAMPLES,
                    PROFILE_LOST_LATENCIES);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(abi_1_keeps_its_layout),
        cmocka_unit_test(abi_1_keeps_its_names_and_numbers),
        cmocka_unit_test(recordings_keep_their_layout),
        cmocka_unit_test(recordings_keep_their_numbers),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
