#include "cli/analysis/run_times.h"

#include "cli/analysis/callers.h"
#include "cli/base/allocate.h"
#include "cli/base/names.h"

#include <stdlib.h>
#include <string.h>

struct run {
    struct figures *rows; /* the rows after these have no time */
    size_t count;
};

static struct figures *run_entry(struct run *run, uint32_t row)
{
    for (; run->count <= row; run->count++)
        run->rows = allocate_next(run->rows, run->count, sizeof *run->rows);
    return &run->rows[row];
}

static struct caller_time *find_caller_time(struct run_times *times, uint32_t row,
                                            enum view_by kind, const char *caller)
{
    struct key key = {{caller}, (uint64_t)row * VIEW_KINDS + kind};
    struct caller_time fresh = {.row = row, .caller_kind = kind, .caller = caller};
    uint32_t at = KEY_SET_PUT(&times->caller_keys, &key, times->callers, &fresh);

    return &times->callers[at];
}

/* One profile on its way into one run. */
struct addition {
    struct run_times *times;
    enum side side;
    const struct tree *tree;
    enum view_by subject;
    uint32_t *scopes; /* as caller_scopes() gives them */
};

static void add_to_row(void *context, uint32_t node, uint32_t row, const struct figures *figures)
{
    const struct addition *addition = context;
    const struct tree *tree = addition->tree;
    /* A wait or an interval is no code, so the node itself is what it grew under. */
    bool is_split = view_splits_nodes(addition->times->view.by);
    uint32_t scope = is_split ? node : addition->scopes[node];
    const profile_string callers[] = {
        [VIEW_CATEGORY] = is_split ? tree->profile->nodes[node].category
                                   : caller_category(tree, node, addition->subject),
        [VIEW_FUNCTION] = scope == NO_CALLER ? 0 : tree_site(tree, scope)->name,
    };

    if (!figures->self_ns)
        return;
    figures_add(run_entry(&addition->times->runs[addition->side][tree->run], row), figures);
    for (enum view_by kind = VIEW_CATEGORY; kind <= VIEW_FUNCTION; kind++) {
        struct caller_time *under =
            find_caller_time(addition->times, row, kind, tree_name(tree, callers[kind]));

        figures_add(&under->figures[addition->side], figures);
    }
}

void run_times_add(struct run_times *times, enum side side, const struct tree *tree)
{
    enum view_by by = times->view.by;
    enum view_by subject = by == VIEW_CATEGORY || by == VIEW_FILE ? by : VIEW_FUNCTION;
    struct addition addition = {times, side, tree, subject, caller_scopes(tree, subject)};

    for (size_t *count = &times->run_counts[side]; *count <= tree->run; ++*count)
        times->runs[side] = allocate_next(times->runs[side], *count, sizeof(struct run));
    view_add_visiting(&times->view, tree, add_to_row, &addition);
    free(addition.scopes);
}

uint64_t run_times_self_ns(const struct run_times *times, enum side side, size_t run, uint32_t row,
                           enum time_kind time)
{
    const struct run *entries = &times->runs[side][run];

    return row < entries->count ? figures_time(&entries->rows[row], time) : 0;
}

uint64_t run_times_side_ns(const struct run_times *times, enum side side, uint32_t row,
                           enum time_kind time)
{
    uint64_t sum = 0;

    for (size_t run = 0; run < times->run_counts[side]; run++)
        sum += run_times_self_ns(times, side, run, row, time);
    return sum;
}

/* The rows that have time on one side alone, and that could be the same. */
struct namesakes {
    uint32_t counts[SIDES], rows[SIDES];
};

/* The name of the row's function, if it is one, and that of its file without the folders. */
static struct key namesake_key(const struct run_times *times, uint32_t index, bool with_file)
{
    const struct row *row = rows_at(&times->view.rows, index);
    bool is_file = times->view.by == VIEW_FILE;
    const char *file = is_file ? row->name : row->file;

    return (struct key){.names = {is_file ? NULL : row->name,
                                  with_file && file ? name_intern(basename(file)) : NULL}};
}

static void move_base_time(struct run_times *times, uint32_t from, uint32_t to)
{
    for (size_t i = 0; i < times->run_counts[SIDE_BASE]; i++) {
        struct run *run = &times->runs[SIDE_BASE][i];
        struct figures moved = *run_entry(run, from);

        *run_entry(run, to) = moved;
        *run_entry(run, from) = (struct figures){0};
    }
}

/* `successors` has one more than the row that each row has become, or 0. */
static void move_base_callers(struct run_times *times, const uint32_t *successors)
{
    for (size_t i = key_set_count(&times->caller_keys); i-- > 0;) {
        struct caller_time old = times->callers[i];

        if (successors[old.row])
            figures_add(
                &find_caller_time(times, successors[old.row] - 1, old.caller_kind, old.caller)
                     ->figures[SIDE_BASE],
                &old.figures[SIDE_BASE]);
    }
}

static void join_namesakes(struct run_times *times, bool with_file)
{
    struct namesakes *groups = allocate(run_times_row_count(times), sizeof *groups);
    uint32_t *successors = allocate(run_times_row_count(times), sizeof *successors);
    struct key_set keys = {0};

    for (uint32_t row = 0; row < run_times_row_count(times); row++) {
        bool in_new = run_times_side_ns(times, SIDE_NEW, row, TIME_WALL);

        if (in_new == (run_times_side_ns(times, SIDE_BASE, row, TIME_WALL) > 0))
            continue;

        struct key key = namesake_key(times, row, with_file);
        struct namesakes *group = &groups[key_set_add(&keys, &key)];
        enum side side = in_new ? SIDE_NEW : SIDE_BASE;
        group->counts[side]++;
        group->rows[side] = row;
    }
    for (const struct namesakes *group = groups; group < groups + key_set_count(&keys); group++) {
        if (group->counts[SIDE_BASE] == 1 && group->counts[SIDE_NEW] == 1) {
            move_base_time(times, group->rows[SIDE_BASE], group->rows[SIDE_NEW]);
            successors[group->rows[SIDE_BASE]] = group->rows[SIDE_NEW] + 1;
        }
    }
    move_base_callers(times, successors);
    key_set_free(&keys);
    free(successors);
    free(groups);
}

void run_times_join_moved(struct run_times *times)
{
    if (times->view.by == VIEW_FUNCTION || times->view.by == VIEW_FILE)
        join_namesakes(times, true);
    if (times->view.by == VIEW_FUNCTION)
        join_namesakes(times, false);
}

void run_times_free(struct run_times *times)
{
    for (enum side side = 0; side < SIDES; side++) {
        for (size_t i = 0; i < times->run_counts[side]; i++)
            free(times->runs[side][i].rows);
        free(times->runs[side]);
    }
    view_free(&times->view);
    key_set_free(&times->caller_keys);
    free(times->callers);
}
