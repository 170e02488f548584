#include "exercise.h"

#include "cli/analysis/view.h"
#include "cli/arithmetic/profile_copy.h"
#include "cli/arithmetic/subtract.h"
#include "cli/input/profile_check.h"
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

    for (enum view_by by = VIEW_CATEGORY; by < VIEW_KINDS; by++) {
        struct view view = {.by = by};
        view_add(&view, &tree);
        struct row_list list = rows_sorted(view_rows(&view), TIME_WALL);
        uint64_t sum = 0;
        for (size_t index = 0; index < list.count; index++)
            sum += list.rows[index].figures.self_ns;
        require(sum == traced_ns(profile), "a view adds up");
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
    check_writing(&merged);
    profile_free(&merged);
    for (size_t index = 0; index < profile->process_count; index++)
        profile->processes[index].start_unix_ns = 0; /* It would move on, maybe out of range. */
    check_subtraction(profile);
}
