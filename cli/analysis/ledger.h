/* One view of both sides of a comparison: each row's self time in each run, and under each caller.
 */
#ifndef TTRACE_LEDGER_H
#define TTRACE_LEDGER_H

#include "cli/analysis/view.h"

enum side { SIDE_BASE, SIDE_NEW, SIDES };

/* One row's self time under one caller, summed over each side's runs. */
struct payment {
    uint32_t row;
    enum view_by caller_kind; /* VIEW_CATEGORY or VIEW_FUNCTION; each kind covers all the time */
    const char *caller;
    double ns[SIDES];
};

/* Set `view.by`, to other than VIEW_DEFAULT, and `view.across_runs`, and zero the rest. */
struct ledger {
    struct view view;
    struct ledger_run *runs[SIDES];
    size_t run_counts[SIDES];
    struct key_set payment_keys;
    struct payment *payments;
};

void ledger_add(struct ledger *ledger, enum side side, const struct tree *tree);

static inline size_t ledger_row_count(const struct ledger *ledger)
{
    return key_set_count(&ledger->view.rows.keys);
}

uint64_t ledger_self_ns(const struct ledger *ledger, enum side side, size_t run, uint32_t row);

/* The sum over a side's runs. */
uint64_t ledger_side_ns(const struct ledger *ledger, enum side side, uint32_t row);

/* Call after the last profile. A function or a file that only BASE has, and one of the same name
 * that only NEW has, were built in another folder or moved: the later row takes the time of both.
 */
void ledger_join_moved(struct ledger *ledger);

void ledger_free(struct ledger *ledger);

#endif
