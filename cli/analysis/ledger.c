#include "cli/analysis/ledger.h"

#include "cli/analysis/payers.h"
#include "cli/base/allocate.h"
#include "cli/base/names.h"

#include <stdlib.h>
#include <string.h>

struct ledger_run {
    uint64_t *self_ns; /* by row; the rows after these have none */
    size_t count;
};

static uint64_t *run_entry(struct ledger_run *run, uint32_t row)
{
    for (; run->count <= row; run->count++)
        run->self_ns = allocate_next(run->self_ns, run->count, sizeof *run->self_ns);
    return &run->self_ns[row];
}

static struct payment *find_payment(struct ledger *ledger, uint32_t row, enum view_by kind,
                                    const char *caller)
{
    size_t count = key_set_count(&ledger->payment_keys);
    uint32_t at = key_set_add(&ledger->payment_keys,
                              &(struct key){{caller}, (uint64_t)row * VIEW_KINDS + kind});

    if (at == count) {
        ledger->payments = allocate_next(ledger->payments, count, sizeof *ledger->payments);
        ledger->payments[at] = (struct payment){row, kind, caller, {0}};
    }
    return &ledger->payments[at];
}

void ledger_add(struct ledger *ledger, enum side side, const struct tree *tree)
{
    enum view_by by = ledger->view.by;
    enum view_by subject = by == VIEW_CATEGORY || by == VIEW_FILE ? by : VIEW_FUNCTION;
    uint32_t *row_of = view_add_indexed(&ledger->view, tree), *scopes = payer_scopes(tree, subject);

    for (size_t *count = &ledger->run_counts[side]; *count <= tree->run; ++*count)
        ledger->runs[side] = allocate_next(ledger->runs[side], *count, sizeof(struct ledger_run));

    for (uint32_t i = 0; i < tree->profile->node_count; i++) {
        uint64_t ns = tree->profile->nodes[i].figures.self_ns;
        profile_string scope = scopes[i] == PAYER_NONE ? 0 : tree_site(tree, scopes[i])->name;
        profile_string category = payer_category(tree, i, subject);

        if (!ns)
            continue;
        *run_entry(&ledger->runs[side][tree->run], row_of[i]) += ns;
        find_payment(ledger, row_of[i], VIEW_FUNCTION, tree_name(tree, scope))->ns[side] += ns;
        find_payment(ledger, row_of[i], VIEW_CATEGORY, tree_name(tree, category))->ns[side] += ns;
    }
    free(scopes);
    free(row_of);
}

uint64_t ledger_self_ns(const struct ledger *ledger, enum side side, size_t run, uint32_t row)
{
    const struct ledger_run *entries = &ledger->runs[side][run];

    return row < entries->count ? entries->self_ns[row] : 0;
}

uint64_t ledger_side_ns(const struct ledger *ledger, enum side side, uint32_t row)
{
    uint64_t sum = 0;

    for (size_t run = 0; run < ledger->run_counts[side]; run++)
        sum += ledger_self_ns(ledger, side, run, row);
    return sum;
}

/* The rows that have time on one side alone, and that could be the same. */
struct namesakes {
    uint32_t counts[SIDES], rows[SIDES];
};

/* The name of the row's function, if it is one, and that of its file without the folders. */
static struct key namesake_key(const struct ledger *ledger, uint32_t index, bool with_file)
{
    const struct row *row = rows_at(&ledger->view.rows, index);
    bool is_file = ledger->view.by == VIEW_FILE;
    const char *file = is_file ? row->name : row->file;

    return (struct key){.names = {is_file ? NULL : row->name,
                                  with_file && file ? name_intern(basename(file)) : NULL}};
}

static void move_base_time(struct ledger *ledger, uint32_t from, uint32_t to)
{
    for (size_t i = 0; i < ledger->run_counts[SIDE_BASE]; i++) {
        struct ledger_run *run = &ledger->runs[SIDE_BASE][i];
        uint64_t ns = ledger_self_ns(ledger, SIDE_BASE, i, from);

        *run_entry(run, to) = ns;
        *run_entry(run, from) = 0;
    }
}

/* `successors` has one more than the row that each row has become, or 0. */
static void move_base_payments(struct ledger *ledger, const uint32_t *successors)
{
    for (size_t i = key_set_count(&ledger->payment_keys); i-- > 0;) {
        struct payment old = ledger->payments[i];

        if (successors[old.row])
            find_payment(ledger, successors[old.row] - 1, old.caller_kind, old.caller)
                ->ns[SIDE_BASE] += old.ns[SIDE_BASE];
    }
}

static void join_namesakes(struct ledger *ledger, bool with_file)
{
    struct namesakes *groups = allocate(ledger_row_count(ledger), sizeof *groups);
    uint32_t *successors = allocate(ledger_row_count(ledger), sizeof *successors);
    struct key_set keys = {0};

    for (uint32_t row = 0; row < ledger_row_count(ledger); row++) {
        bool in_new = ledger_side_ns(ledger, SIDE_NEW, row);

        if (in_new == (ledger_side_ns(ledger, SIDE_BASE, row) > 0))
            continue;

        struct key key = namesake_key(ledger, row, with_file);
        struct namesakes *group = &groups[key_set_add(&keys, &key)];
        enum side side = in_new ? SIDE_NEW : SIDE_BASE;
        group->counts[side]++;
        group->rows[side] = row;
    }
    for (const struct namesakes *group = groups; group < groups + key_set_count(&keys); group++) {
        if (group->counts[SIDE_BASE] == 1 && group->counts[SIDE_NEW] == 1) {
            move_base_time(ledger, group->rows[SIDE_BASE], group->rows[SIDE_NEW]);
            successors[group->rows[SIDE_BASE]] = group->rows[SIDE_NEW] + 1;
        }
    }
    move_base_payments(ledger, successors);
    key_set_free(&keys);
    free(successors);
    free(groups);
}

void ledger_join_moved(struct ledger *ledger)
{
    if (ledger->view.by == VIEW_FUNCTION || ledger->view.by == VIEW_FILE)
        join_namesakes(ledger, true);
    if (ledger->view.by == VIEW_FUNCTION)
        join_namesakes(ledger, false);
}

void ledger_free(struct ledger *ledger)
{
    for (enum side side = 0; side < SIDES; side++) {
        for (size_t i = 0; i < ledger->run_counts[side]; i++)
            free(ledger->runs[side][i].self_ns);
        free(ledger->runs[side]);
    }
    view_free(&ledger->view);
    key_set_free(&ledger->payment_keys);
    free(ledger->payments);
}
