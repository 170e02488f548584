#include "cli/analysis/run_times.h"

#include "cli/analysis/callers.h"
#include "cli/base/allocate.h"
#include "cli/base/names.h"

#include <stdlib.h>
#include <string.h>

struct run {
    uint64_t *self_ns; /* by row; the rows after these have none */
    size_t count;
};

static uint64_t *run_entry(struct run *run, uint32_t row)
{
    for (; run->count <= row; run->count++)
        run->self_ns = allocate_next(run->self_ns, run->count, sizeof *run->self_ns);
    return &run->self_ns[row];
}

static struct caller_time *find_caller_time(struct run_times *times, uint32_t row,
                                            enum view_by kind, const char *caller)
{
    size_t count = key_set_count(&times->caller_keys);
    uint32_t at = key_set_add(&times->caller_keys,
                              &(struct key){{caller}, (uint64_t)row * VIEW_KINDS + kind});

    if (at == count) {
        times->callers = allocate_next(times->callers, count, sizeof *times->callers);
        times->callers[at] = (struct caller_time){row, kind, caller, {0}};
    }
    return &times->callers[at];
}

void run_times_add(struct run_times *times, enum side side, const struct tree *tree)
{
    enum view_by by = times->view.by;
    enum view_by subject = by == VIEW_CATEGORY || by == VIEW_FILE ? by : VIEW_FUNCTION;
    uint32_t *row_of = view_add_indexed(&times->view, tree), *scopes = caller_scopes(tree, subject);

    for (size_t *count = &times->run_counts[side]; *count <= tree->run; ++*count)
        times->runs[side] = allocate_next(times->runs[side], *count, sizeof(struct run));

    for (uint32_t i = 0; i < tree->profile->node_count; i++) {
        uint64_t ns = tree->profile->nodes[i].figures.self_ns;
        profile_string scope = scopes[i] == NO_CALLER ? 0 : tree_site(tree, scopes[i])->name;
        profile_string category = caller_category(tree, i, subject);

        if (!ns)
            continue;
        *run_entry(&times->runs[side][tree->run], row_of[i]) += ns;
        find_caller_time(times, row_of[i], VIEW_FUNCTION, tree_name(tree, scope))->ns[side] += ns;
        find_caller_time(times, row_of[i], VIEW_CATEGORY, tree_name(tree, category))->ns[side] +=
            ns;
    }
    free(scopes);
    free(row_of);
}

uint64_t run_times_self_ns(const struct run_times *times, enum side side, size_t run, uint32_t row)
{
    const struct run *entries = &times->runs[side][run];

    return row < entries->count ? entries->self_ns[row] : 0;
}

uint64_t run_times_side_ns(const struct run_times *times, enum side side, uint32_t row)
{
    uint64_t sum = 0;

    for (size_t run = 0; run < times->run_counts[side]; run++)
        sum += run_times_self_ns(times, side, run, row);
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
        uint64_t ns = run_times_self_ns(times, SIDE_BASE, i, from);

        *run_entry(run, to) = ns;
        *run_entry(run, from) = 0;
    }
}

/* `successors` has one more than the row that each row has become, or 0. */
static void move_base_callers(struct run_times *times, const uint32_t *successors)
{
    for (size_t i = key_set_count(&times->caller_keys); i-- > 0;) {
        struct caller_time old = times->callers[i];

        if (successors[old.row])
            find_caller_time(times, successors[old.row] - 1, old.caller_kind, old.caller)
                ->ns[SIDE_BASE] += old.ns[SIDE_BASE];
    }
}

static void join_namesakes(struct run_times *times, bool with_file)
{
    struct namesakes *groups = allocate(run_times_row_count(times), sizeof *groups);
    uint32_t *successors = allocate(run_times_row_count(times), sizeof *successors);
    struct key_set keys = {0};

    for (uint32_t row = 0; row < run_times_row_count(times); row++) {
        bool in_new = run_times_side_ns(times, SIDE_NEW, row);

        if (in_new == (run_times_side_ns(times, SIDE_BASE, row) > 0))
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
            free(times->runs[side][i].self_ns);
        free(times->runs[side]);
    }
    view_free(&times->view);
    key_set_free(&times->caller_keys);
    free(times->callers);
}
