#include "exercise.h"

#include "cli/analysis/latency.h"
#include "cli/analysis/view.h"
#include "cli/arithmetic/blur.h"
#include "cli/arithmetic/call_categories.h"
#include "cli/arithmetic/profile_copy.h"
#include "cli/arithmetic/subtract.h"
#include "cli/arithmetic/time_shares.h"
#include "cli/arithmetic/window_cut.h"
#include "cli/input/base/profile_check.h"
#include "common/profile/schema.h"
#include "common/trace/trace_writer.h"

#include <err.h>
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

static void require(bool condition, const char *promise)
{
    if (!condition) {
        warnx("broken: %s", promise);
        abort();
    }
}

bool exercise_read(const void *bytes, size_t size, enum read_extent extent, struct profile *profile)
{
    struct input_error error = {0};
    int file = memfd_create("input", 0);

    require(pwrite(file, bytes, size, 0) == (ssize_t)size, "the input can be stored");
    bool read = trace_read(file, "input", extent, profile, &error);
    require(read || (error.fault && *error.cause), "a refusal has a cause");
    return read;
}

static uint64_t traced_ns(const struct profile *profile)
{
    uint64_t sum = 0;
    for (size_t index = 0; index < profile->node_count; index++)
        sum += profile->nodes[index].figures.self_ns;
    return sum;
}

static void check_views(struct profile *profile)
{
    struct tree tree = tree_of(profile);

    for (enum view_by by = VIEW_CATEGORY; by <= VIEW_WAIT; by++) {
        struct view view = {.by = by};
        view_add(&view, &tree);
        struct row_list list = rows_sorted(view_rows(&view), TIME_WALL);
        uint64_t sum = 0;
        for (size_t index = 0; index < list.count; index++)
            sum += list.rows[index].figures.self_ns;
        require(by == VIEW_WAIT ? sum <= traced_ns(profile) : sum == traced_ns(profile),
                "a view adds up");
        row_list_free(&list);
        view_free(&view);
    }
    tree_free(&tree);
}

static bool has_same_table(const struct profile *left, const struct profile *right,
                           enum profile_table id)
{
    const struct schema_table *table = &profile_schema[id];
    size_t count, right_count;
    const char *rows = profile_rows(left, id, &count);
    const char *right_rows = profile_rows(right, id, &right_count);

    for (size_t at = 0; count == right_count && at < count * table->row_size; at += table->row_size)
        for (size_t column = 0; column < table->column_count; column++)
            if (column_get(&table->columns[column], rows + at) !=
                column_get(&table->columns[column], right_rows + at))
                return false;
    return count == right_count;
}

static int to_stream(void *stream, const char *bytes, size_t length)
{
    return fwrite(bytes, 1, length, stream) == length ? 0 : EIO;
}

static void check_writing(struct profile *profile)
{
    struct profile back = {0};
    char *text;
    size_t size;
    FILE *stream = open_memstream(&text, &size);

    require(!trace_write(profile, to_stream, stream), "it can be written");
    fclose(stream);
    require(exercise_read(text, size, READ_TIMELINE, &back), "its trace can be read");
    for (enum profile_table table = 0; table < PROFILE_TABLE_COUNT; table++)
        require(has_same_table(profile, &back, table), "its trace holds the same");
    profile_free(&back);
    free(text);
}

static void take_share(void *context, const struct time_share *share)
{
    struct figures *left = (struct figures *)context + share->node;

    require(share->figures.self_ns <= left->self_ns, "no interval has too much");
    figures_subtract(left, &share->figures);
}

static void check_slow_calls(const struct profile *profile, const struct time_map *map)
{
    for (uint32_t call = 0; call < profile->slow_call_count; call++) {
        struct category_times times = slow_call_categories(profile, map, call);
        uint64_t sum = 0;
        for (size_t index = 0; index < times.count; index++)
            sum += times.items[index].ns;
        require(sum == profile->slow_calls[call].duration_ns, "a slow call adds up");
        free(times.items);
    }
}

/* Returns the window's traced time. */
static uint64_t check_window(const struct profile *whole, struct window window)
{
    struct profile profile = {0};

    profile_copy(&profile, whole, NULL);
    struct axis axis = axis_of_profile(&profile, &window);
    struct time_map map = time_map_of(&profile, &axis);
    struct intervals intervals = intervals_of(axis_shown(&axis), 7);
    struct figures *left = calloc(profile.node_count + 1, sizeof *left);
    struct blur blur = {0};

    check_slow_calls(&profile, &map);
    window_cut(&profile, &map);
    blur_add_window(&blur, &map, NULL);
    require(blur_part(&blur) >= 0 && blur_part(&blur) <= 1, "no more is guessed than there is");
    for (size_t node = 0; node < profile.node_count; node++)
        left[node] = profile.nodes[node].figures;
    time_shares_visit(&map, &intervals, take_share, left);
    for (size_t node = 0; node < profile.node_count; node++)
        require(!left[node].self_ns, "intervals add up to their window");

    uint64_t ns = traced_ns(&profile);
    free(left);
    time_map_free(&map);
    profile_free(&profile);
    return ns;
}

static void check_windows(const struct profile *profile)
{
    int64_t middle = (int64_t)(profile->processes[0].duration_ns / 3);

    require(check_window(profile, (struct window){.until_ns = middle, .has_until = true}) +
                    check_window(profile, (struct window){.from_ns = middle, .has_from = true}) ==
                traced_ns(profile),
            "windows add up to the whole");
}

static void check_latencies(const struct profile *whole)
{
    struct profile profile = {0};
    struct latencies latencies = {0};
    size_t count;

    profile_copy(&profile, whole, NULL);
    struct axis axis = axis_of_profile(&profile, &(struct window){0});
    struct time_map map = time_map_of(&profile, &axis);
    struct tree tree = tree_of(&profile);

    tree_sum(&tree);
    latencies_add(&latencies, &tree, &map);
    struct latency_row *rows = latencies_sorted(&latencies, &count);
    for (const struct latency_row *row = rows; row < rows + count; row++) {
        uint64_t median_ns = durations_percentile(&row->durations, 50);
        require(median_ns == PROFILE_UNKNOWN ||
                    (row->durations.min_ns <= median_ns && median_ns <= row->durations.max_ns),
                "a median lies between the extremes");
    }
    free(rows);
    latencies_free(&latencies);
    tree_free(&tree);
    time_map_free(&map);
    profile_free(&profile);
}

static void check_subtraction(struct profile *profile)
{
    struct profile earlier = {0};
    struct input_error error;

    for (size_t index = 0; index < profile->process_count; index++)
        profile->processes[index].id = index + 1;
    profile_copy(&earlier, profile, NULL);
    subtract_profile(profile, &earlier);
    require(!traced_ns(profile), "less itself it has no time");
    require(profile_check(profile, &error), "the difference is a profile");
    profile_free(&earlier);
}

void exercise_profile(struct profile *profile)
{
    struct profile merged = {0};

    profile_copy(&merged, profile, NULL);
    check_views(profile);
    check_windows(profile);
    check_latencies(profile);
    check_writing(&merged);
    profile_free(&merged);
    for (size_t index = 0; index < profile->process_count; index++)
        profile->processes[index].start_unix_ns = 0; /* It would move on, maybe out of range. */
    check_subtraction(profile);
}
