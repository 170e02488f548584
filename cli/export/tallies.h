/* The figures that the HTML report is given. A *tally* is the sum of the nodes that have the same
 * keys, for the whole run and for each interval of it. The page adds tallies up for whatever time,
 * window and category its reader chooses.
 *
 * A tally's time in one interval is a *cell*. 50,000 tallies with a cell for every interval would
 * make a page that no browser opens. So once there are too many cells, those of the tallies with
 * least time are joined with their neighbours. */
#ifndef TTRACE_TALLIES_H
#define TTRACE_TALLIES_H

#include "cli/output/json.h"
#include "common/base/record_set.h"
#include "common/profile/figures.h"

#define TALLY_NO_KEY UINT32_MAX

enum { TALLY_KEYS = 6, TALLY_INTERVALS = 250 };

/* Indices into the page's lists, or TALLY_NO_KEY. Each use leaves zero what it does not need. */
struct tally_keys {
    uint32_t values[TALLY_KEYS];
};

/* All zeros is empty. */
struct tallies {
    struct record_set wholes, cells;
};

/* The index of the tally that has these keys. A new one has no time. */
uint32_t tallies_find(struct tallies *tallies, struct tally_keys keys);

void tallies_add(struct tallies *tallies, uint32_t tally, const struct figures *figures);

/* Says in which interval, below TALLY_INTERVALS, a part of what tallies_add() was given falls. */
void tallies_add_in(struct tallies *tallies, uint32_t tally, uint32_t interval,
                    const struct figures *figures);

/* An array with an item for each tally, as readReport() in cli/html/report.js takes them. */
void tallies_write(struct json *json, const char *name, const struct tallies *tallies,
                   size_t key_count);

void tallies_free(struct tallies *tallies);

#endif
